import pytest

from load_doctor.tools.domain.command import Command
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.engines.abilities import Abilities, Needs
from load_doctor.tools.engines.arguments import Flag
from load_doctor.tools.engines.invocation import Invocation
from load_doctor.tools.engines.sglang import ENGINE
from load_doctor.tools.releases.history import SHIPPED, history, synced_folder
from load_doctor.tools.releases.table import Table


def test_a_table_gives_back_each_release(tmp_path):
    old = Abilities(flags=[Flag(name="--a", aliases=("-a",))], needs_positional_model=True)
    new = Abilities(flags=[Flag(name="--b")], quantization_needs={"fp8": Needs(80, ("float16",))})
    read = {"0.10.0": old, "0.9.0": old, "0.9.1": new}
    Table.of(read).save(tmp_path / "table.json")
    table = Table.load(tmp_path / "table.json")
    assert table.releases == ["0.9.0", "0.9.1", "0.10.0"]
    for version, abilities in read.items():
        assert table.abilities(version) == abilities.model_copy(update={"version": version})


def test_the_shipped_tables_are_under_a_megabyte():
    assert 0 < sum(path.stat().st_size for path in SHIPPED.iterdir()) < 1_000_000


@pytest.mark.parametrize(
    ("written", "release"),
    [
        *((written, "0.11.0") for written in ("0.11.0", "v0.11.0", "0.11", "0.11.0+cu128")),
        *((written, None) for written in ("0.11.0rc1", "0.11.9", "latest", "", None)),
    ],
)
def test_spellings_of_a_release(written, release):
    assert history("vllm").named(written) == release


def test_first_and_last_release():
    vllm = history("vllm")
    assert vllm.first_with("architectures", "Qwen3ForCausalLM") == "0.8.4"
    assert vllm.first_with("flags", "--async-scheduling", after="0.8.5") == "0.10.0"
    assert vllm.last_with("flags", "--preemption-mode") == "0.10.2"
    assert vllm.first_with("flags", "--preemption-mode", after="0.11.0") is None
    assert vllm.having("flags", "-tp") == vllm.releases
    assert history(None).releases == []


def test_every_sglang_takes_the_abbreviations_of_its_own_examples():
    sglang = history("sglang")
    for release in sglang.releases:
        call = Invocation(ENGINE, sglang.abilities(release), Command(argv=["sglang"]))
        assert all(call.resolve(flag)[1] for flag in ("--model", "--tp", "--dp")), release


def test_model_types_follow_the_pin_of_transformers():
    assert "qwen3" in history("sglang").abilities("0.4.5").model_types
    assert "qwen3" not in history("sglang").abilities("0.4.4").model_types
    assert all(history("sglang").abilities(v).model_types for v in ("0.4.0", "0.5.3"))


@pytest.mark.parametrize("text", ["{", "[]", '{"format": 2}'])
def test_a_damaged_or_newer_table_is_named(text):
    synced_folder().mkdir()
    (synced_folder() / "vllm.json").write_text(text)
    with pytest.raises(DoctorError, match=r"vllm\.json.*doctor kb sync"):
        history("vllm")
