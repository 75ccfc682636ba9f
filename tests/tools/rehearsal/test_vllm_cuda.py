"""vLLM's CUDA platform with a simulated GPU: its real kernel choices, and no driver behind them."""

import re
import subprocess
from pathlib import Path

import pytest

from tests.support.rehearsals import ENGINES, dense, edited, inspector_of, mixture, quantized

pytestmark = [pytest.mark.engine, pytest.mark.slow]


@pytest.fixture(scope="module")
def driver_folder(tmp_path_factory):
    """A libcuda whose every function reports that there is no device."""
    folder = tmp_path_factory.mktemp("cuda")
    libraries = next(ENGINES.glob("vllm/lib/python*/site-packages/vllm")).rglob("*.so")
    symbols = subprocess.run(["nm", "-Du", *libraries], capture_output=True, text=True).stdout
    names = set(re.findall(r"\bcu[A-Z]\w+", symbols))
    source = "".join(f"int {name}() {{ return 100; }}\n" for name in names)
    command = ["gcc", "-shared", "-fPIC", "-xc", "-", "-o", folder / "libcuda.so.1"]
    subprocess.run(command, input=source, text=True, check=True)
    return folder


@pytest.fixture
def rehearse(tmp_path, rehearser, driver_folder, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2] / "support/simulated_h100"))
    monkeypatch.setenv("LD_LIBRARY_PATH", str(driver_folder))
    monkeypatch.setenv("VLLM_TARGET_DEVICE", "cuda")
    monkeypatch.setenv("TRITON_CACHE_DIR", str(driver_folder))

    def run(model, flags=""):
        flags = f"--skip-tokenizer-init {flags}"
        return inspector_of(tmp_path / "m", model, flags, rehearser=rehearser).facts().rehearsal

    return run


@pytest.mark.parametrize(
    ("model", "flags"),
    [
        (dense(), "--no-enforce-eager --kv-cache-dtype fp8"),
        (mixture(), "-tp 2 --enable-expert-parallel"),
        (quantized("gptq"), ""),
        (quantized("fp8"), ""),
    ],
    ids=["dense", "mixture", "gptq", "fp8"],
)
def test_a_whole_checkpoint_passes(rehearse, model, flags):
    result = rehearse(model, flags)
    assert result.passed, result


def test_a_missing_block_scale_is_found(rehearse):
    scale = "model.layers.0.mlp.up_proj.weight_scale_inv"
    assert rehearse(edited(quantized("fp8"), drop=scale)).missing == {scale: (4, 2)}


def test_tensors_are_checked_although_they_are_quantized_while_they_load(rehearse):
    name = "model.layers.1.mlp.up_proj.weight"
    assert set(rehearse(edited(dense(), drop=name), "--quantization fp8").missing) == {name}


def test_a_model_whose_kernels_need_the_driver_gets_no_verdict_against_it(rehearse):
    result = rehearse(dense("qwen3_next", "Qwen3NextForCausalLM"))
    assert result.refusal is None
    assert "could not be imported" in result.why_not
