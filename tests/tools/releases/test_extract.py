"""Syncing with the real pip, from a folder of wheels."""

import zipfile

import pytest

from load_doctor.tools.releases import extract
from load_doctor.tools.releases.history import history

PARSER = "\n".join(
    f'parser.add_argument("{flag}")'
    for flag in ("--model", "--max-model-len", "--tensor-parallel-size", "--port", "--warp")
)
SOURCE = {
    "vllm/__init__.py": "raise SystemExit('the source must not be run')",
    "vllm/engine/arg_utils.py": PARSER,
    "vllm/envs.py": 'os.getenv("VLLM_WARP")',
    "vllm/model_executor/models/registry.py": '_VLLM_MODELS = {"WarpForCausalLM": ("a", "b")}',
}


@pytest.fixture
def publish(tmp_path, monkeypatch):
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))

    def write(version, files):
        info = f"vllm-{version}.dist-info"
        with zipfile.ZipFile(tmp_path / f"vllm-{version}-py3-none-any.whl", "w") as wheel:
            head = f"Metadata-Version: 2.1\nName: vllm\nVersion: {version}\n"
            wheel.writestr(f"{info}/METADATA", f"{head}Requires-Dist: torch==9.1\n")
            wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nTag: py3-none-any\n")
            for name, text in files.items():
                wheel.writestr(name, text)

    return write


def test_sync_adds_a_new_release_and_skips_one_that_it_cannot_read(publish):
    publish("99.0.0", SOURCE)
    publish("99.1.0", SOURCE | {"vllm/engine/arg_utils.py": 'parser.add_argument("--model")'})
    publish("0.11.0", {})
    said = []
    assert extract.sync("vllm", said.append) == (["99.0.0"], ["99.1.0"])
    assert "cannot read" in said[-1]
    vllm = history("vllm")
    assert vllm.first_with("flags", "--warp") == vllm.newest == "99.0.0"
    assert vllm.having("flags", "--port") == vllm.releases
    new = vllm.abilities("99.0.0")
    assert (new.architectures, new.variables) == (["WarpForCausalLM"], ["VLLM_WARP"])
    assert new.pins == {"torch": "==9.1"}
    assert extract.sync("vllm", said.append) == ([], ["99.1.0"])
