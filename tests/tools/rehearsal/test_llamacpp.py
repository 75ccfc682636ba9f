import pytest

from load_doctor.agent import api
from load_doctor.agent.state import Options
from load_doctor.tools.domain.change import EditArgs, EditTensors
from load_doctor.tools.domain.command import Command
from load_doctor.tools.inspector import Inspector
from tests.support.ggufs import LLAMA_SERVER, dies_saying, tiny_gguf
from tests.support.loopback import free_port

pytestmark = pytest.mark.engine


@pytest.fixture
def command(tmp_path):
    def of(**faults):
        first, *_ = tiny_gguf(tmp_path / "model.gguf", **faults)
        return Command(
            argv=[LLAMA_SERVER, "-m", str(first), "-c", "256", "--port", str(free_port())]
        )

    return of


@pytest.mark.parametrize("per_part", [0, 8])
def test_a_whole_model_passes(command, per_part):
    assert Inspector(command(per_part=per_part), "deep").facts().rehearsal.passed


@pytest.mark.parametrize(
    ("faults", "stage", "words"),
    [
        ({"metadata": {"llama.context_length": None}}, "config", "llama.context_length"),
        ({"metadata": {"tokenizer.ggml.merges": None}}, "tokenizer", "merges"),
        ({"tensors": {"blk.1.ffn_down.weight": (96, 128)}}, "tensors", "blk.1.ffn_down.weight"),
    ],
)
def test_a_refusal_is_the_one_that_the_server_gives(command, tmp_path, faults, stage, words):
    broken = command(**faults)
    refusal = Inspector(broken, "deep").facts().rehearsal.refusal
    assert refusal.stage == stage
    assert words in refusal.message
    assert dies_saying(broken.argv[:-2], tmp_path / "log", words)


def test_edited_tensors_and_overrides_are_rehearsed(command):
    name, stray = "blk.1.attn_v.weight", "blk.1.value.weight"
    broken = command(tensors={name: None, stray: (64, 128)}, metadata={"tokenizer.ggml.pre": "zz"})
    facts = Inspector(broken, "deep").facts()
    override = EditArgs(add=["--override-kv", "tokenizer.ggml.pre=str:smollm"])
    assert facts.rehearsal.refusal.stage == "tokenizer"
    assert name in facts.rehearse([override]).refusal.message
    assert facts.rehearse([override, EditTensors(rename={stray: name})]).passed


def test_a_fault_that_no_rule_knows_is_found_by_deep_and_then_by_a_plain_check(command):
    broken = command(metadata={"llama.rope.scaling.type": "sideways"})
    assert api.check(broken).status == "ok"
    deep = api.check(broken, Options(deep=True))
    assert deep.status == "will-fail"
    assert (deep.findings[0].code, deep.findings[0].origin) == ("engine-refuses", "rehearsal")
    assert api.check(broken).findings[0].cause == deep.findings[0].cause
