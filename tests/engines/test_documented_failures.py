"""Five publicly reported failures, each raised again by the real code and then repaired.

Old releases are unpacked beside the installed vLLM and borrow its torch. Their engines need a
GPU, so only the module that failed is run. The QuIP fork is on no index: the loader of the
installed vLLM stands in for its loader.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from load_doctor.evals.models import smollm
from load_doctor.knowledge.rules.config import quantized_tensors
from load_doctor.knowledge.rules.files import quant_state
from load_doctor.knowledge.rules.resources import splits
from load_doctor.knowledge.rules.tokenizer import bytes_tokens
from load_doctor.tools.apply.overlay import write_overlay
from load_doctor.tools.apply.source import patched
from load_doctor.tools.host.environment import Environment
from tests.engines.test_sglang_repairs import LOOPBACK, ON_CPU, PRIVATE
from tests.engines.test_sglang_repairs import PYTHON as SGLANG
from tests.support.launches import SMOL, YI_6B, Trial, block_fp8, decoder, host, quantized

pytestmark = [pytest.mark.engine, pytest.mark.slow]
VLLM = Path(__file__).parents[2] / ".engines/vllm/bin/python"
LAYER = "model.layers.0.self_attn.k_proj"
# Importing the package would start on its CUDA kernels.
BARE_VLLM = """
import importlib.util, runpy
def module(name):
    folder = importlib.util.find_spec("vllm").submodule_search_locations[0]
    return runpy.run_path(f"{folder}/{name}")
"""


def unpack(folder, *requirements):
    uv = [Path(sys.executable).with_name("uv"), "pip", "install", "--quiet", "--no-deps"]
    subprocess.run([*uv, "--python", VLLM, "--target", folder, *requirements], check=True)
    return folder


def run(site, code, *arguments):
    """The last line of the error, or else of the output."""
    env = os.environ | {"PYTHONPATH": str(site), "OUTLINES_CACHE_DIR": str(site / "cache")}
    argv = [VLLM, "-c", f"import sys\n{code}", *arguments]
    done = subprocess.run(argv, env=env, capture_output=True, text=True)
    return ["", *(done.stderr if done.returncode else done.stdout).splitlines()][-1]


def overlay(trial, folder):
    changes = trial.findings()[0].fixes[0].changes
    write_overlay(trial.facts(changes).checkpoint, folder, lambda *_: None)
    return folder


def test_bitsandbytes_quant_state(tmp_path):
    site = unpack(tmp_path / "site", "bitsandbytes==0.50.2")
    config = quantized(SMOL | {"torch_dtype": "bfloat16"}, "bitsandbytes")
    trial = Trial(quant_state, tmp_path / "model", config)
    save = f"""
import torch, bitsandbytes.functional as bnb, safetensors.torch as files
torch.manual_seed(0)
packed, state = bnb.quantize_4bit(torch.randn(192, 576).bfloat16(), quant_type="nf4")
parts = {{f"{LAYER}.weight.{{k}}": v for k, v in state.as_dict(packed=True).items()}}
files.save_file({{"{LAYER}.weight": packed, **parts}}, sys.argv[1] + "/model.safetensors")
"""
    load = f"""
import bitsandbytes.functional as bnb, safetensors.torch as files
tensors = files.load_file(sys.argv[1] + "/model.safetensors")
packed = tensors.pop("{LAYER}.weight")
print(list(bnb.dequantize_4bit(packed, bnb.QuantState.from_dict(tensors, "cpu")).shape))
"""
    assert run(site, save, trial.folder) == "" and trial.codes == []
    file = trial.folder / "model.safetensors"
    good = file.read_bytes()
    (state,) = (t for n, t in trial.facts().checkpoint.tensors.items() if "quant_state" in n)
    file.write_bytes(good[: state.start] + bytes(state.end - state.start) + good[state.end :])

    assert "JSONDecodeError: Expecting value: line 1 column 1" in run(site, load, trial.folder)
    assert trial.codes == ["quant-state-damaged"]
    repaired = overlay(trial, tmp_path / "overlay")
    assert run(site, load, repaired) == "[192, 576]"
    tensor_bytes = good[8 + int.from_bytes(good[:8], "little") :]
    assert (repaired / "model.safetensors").read_bytes().endswith(tensor_bytes)


def test_quip_placeholders(tmp_path):
    trial = Trial(quantized_tensors, tmp_path / "model", quantized(SMOL, "quip"))
    save = """
import torch
tensors = {"k_proj.Qidxs": torch.ones(8, 2).short(), "k_proj.weight": torch.zeros(())}
torch.save(tensors, sys.argv[1] + "/pytorch_model.bin")
"""
    load = """
import torch
from vllm.model_executor.models.utils import AutoWeightsLoader
model = torch.nn.ModuleDict({"k_proj": torch.nn.Module()})
model.k_proj.Qidxs = torch.nn.Parameter(torch.zeros(8, 2).short(), requires_grad=False)
AutoWeightsLoader(model).load_weights(torch.load(sys.argv[1] + "/pytorch_model.bin").items())
print(model.k_proj.Qidxs.sum().item())
"""
    run(tmp_path, save, trial.folder)
    assert "no module or parameter named 'k_proj.weight'" in run(tmp_path, load, trial.folder)
    assert trial.codes == ["placeholder-weights"]
    assert run(tmp_path, load, overlay(trial, tmp_path / "overlay")) == "16"


def test_bytes_tokens_in_guided_decoding(tmp_path):
    outlines = ("outlines==0.0.34", "numpy==1.26.4", "scipy==1.13.1", "interegular", "diskcache")
    site = unpack(tmp_path / "site", "vllm==0.4.0", *outlines, "nest_asyncio", "joblib", "lark")
    environment = Environment(engine_root=site / "vllm")
    trial = Trial(bytes_tokens, tmp_path / "model", SMOL, environment=environment)
    classes = {"auto_map": {"AutoTokenizer": ["tokens.Tokenizer", None]}}
    (trial.folder / "tokenizer_config.json").write_text(json.dumps(classes))
    (trial.folder / "tokens.py").write_text("""
class Tokenizer:
    all_special_tokens, eos_token_id, decode = [], 3, None
    def get_vocab(self) -> dict[bytes, int]:
        return {b"a": 0, b"1": 1, b"23": 2}
    def convert_tokens_to_string(self, tokens):
        return b"".join(tokens).decode()
""")
    guide = f"""{BARE_VLLM}
tokenizer = runpy.run_path(sys.argv[1] + "/tokens.py")["Tokenizer"]()
guide = module("model_executor/guided_logits_processors.py")["RegexLogitsProcessor"]
print(sorted(guide("[0-9]+", tokenizer).fsm.allowed_token_ids(0)))
"""
    assert "TypeError: startswith first arg must be bytes" in run(site, guide, trial.folder)
    path, _, text = patched(trial.findings()[0].fixes[0].changes[0], environment)
    path.unlink()  # It is a hard link into the installer's cache.
    path.write_text(text)
    assert run(site, guide, trial.folder) == "[1, 2]"
    assert trial.codes == []


@pytest.mark.parametrize(("version", "heads"), [("0.2.0", "0"), ("0.2.2", "1")])
def test_zero_kv_heads(tmp_path, version, heads):
    site = unpack(tmp_path / "site", f"vllm=={version}")
    count = f"""{BARE_VLLM}
from types import SimpleNamespace as Values
from unittest.mock import Mock
for name in ("logger", "transformers_utils.config", "utils"):
    sys.modules["vllm." + name] = Mock()
config = object.__new__(module("config.py")["ModelConfig"])
config.hf_config = Values(**{YI_6B})
print(config.get_num_kv_heads(Values(tensor_parallel_size=int(sys.argv[1]))))
"""
    trial = Trial(splits, tmp_path / "model", YI_6B, "-tp 8", version=version)
    assert run(site, count, "8") == heads
    assert trial.codes == (["zero-kv-heads"] if heads == "0" else [])
    if trial.codes:
        repaired = trial.facts(trial.findings()[0].fixes[0].changes)
        assert run(site, count, repaired.call.get("tp")) == "1"


def test_fp8_blocks_on_sglang(tmp_path):
    config = block_fp8(decoder("llama", 1, 384, 6, 6, 512, 49152, 512, torch_dtype="bfloat16"))
    config["architectures"] = ["LlamaForCausalLM"]
    config["quantization_config"]["activation_scheme"] = "dynamic"
    env = LOOPBACK | {"SGLANG_CPU_OMP_THREADS_BIND": "0|1"}
    trial = Trial(splits, tmp_path, config, f"{ON_CPU} --tp 2", host(), "sglang", env=env)
    for name in ("tokenizer.json", "tokenizer_config.json"):
        shutil.copy(smollm.snapshot() / name, tmp_path)

    (finding,) = trial.findings()
    assert "384 over 2 ranks is 192" in finding.cause and trial.repairs()
    argv = [*PRIVATE, SGLANG, *trial.facts().call.command.argv[1:]]
    done = subprocess.run(
        argv, env=os.environ | env, capture_output=True, text=True, start_new_session=True
    )
    assert "192 is not divisible by weight quantization block_n = 128" in done.stdout + done.stderr
