import hashlib
import json

import pytest

from load_doctor.knowledge.rules.files import quant_state
from load_doctor.tools.checkpoint.formats.safetensors import read
from tests.support.launches import SMOL, Trial, quantized

CONFIG = quantized(SMOL | {"torch_dtype": "bfloat16"}, "bitsandbytes")
STATE = {"quant_type": "nf4", "blocksize": 64, "dtype": "bfloat16", "shape": [576, 8]}
TEXT = json.dumps(STATE).encode()
PACKED = b"\x5a" * 2304


def checkpoint(text=TEXT, packed=PACKED, *, nested=False, module="o_proj"):
    tensors = {}
    for layer, (state, weight) in enumerate([(text, packed), (TEXT, PACKED)]):
        name = f"model.layers.{layer}.self_attn.{'o_proj' if layer else module}.weight"
        tensors |= {f"{name}.nested_absmax": ("F32", [1])} if nested else {}
        tensors[name] = ("U8", [2304, 1], weight)
        tensors[f"{name}.quant_state.bitsandbytes__nf4"] = ("U8", [len(state)], state)
        tensors[f"{name}.absmax"] = ("F32", [72], b"\x3f" * 288)
    return tensors


def test_intact(tmp_path):
    assert Trial(quant_state, tmp_path, CONFIG, tensors=checkpoint()).codes == []


@pytest.mark.parametrize("module", ["o_proj", "down_proj"])
@pytest.mark.parametrize("text", [bytes(len(TEXT)), TEXT[:20] + bytes(10) + TEXT[30:]])
def test_a_rebuild_gives_the_original_bytes(tmp_path, text, module):
    trial = Trial(quant_state, tmp_path, CONFIG, tensors=checkpoint(text, module=module))
    assert trial.codes == ["quant-state-damaged"] and trial.repairs()
    entry = trial.facts(trial.findings()[0].fixes[0].changes).checkpoint.files["model.safetensors"]
    stored = read("model.safetensors", entry).tensors.values()
    healthy = b"".join(b"".join(t[2:]) for t in checkpoint(module=module).values())
    assert len(healthy) == sum(tensor.end - tensor.start for tensor in stored)
    assert entry.read().endswith(healthy)


@pytest.mark.parametrize(
    "tensors",
    [
        checkpoint(bytes(len(TEXT)), nested=True),
        checkpoint(bytes(len(TEXT)), PACKED[:-40] + bytes(40)),
        checkpoint(bytes(range(100, 100 + len(TEXT)))),
        checkpoint(bytes(len(TEXT)), module="novel"),
    ],
    ids=["double quantization", "hole reaches the weight", "extent unknown", "shape unknown"],
)
def test_no_rebuild_that_could_lose_something(tmp_path, tensors):
    trial = Trial(quant_state, tmp_path, CONFIG, tensors=tensors)
    assert trial.codes == ["quant-state-damaged"] and trial.repairs() == []


def test_a_recorded_hash_brings_the_file_back(tmp_path):
    Trial(quant_state, tmp_path / "good", CONFIG, tensors=checkpoint(nested=True))
    good = (tmp_path / "good/model.safetensors").read_bytes()
    digest = hashlib.sha256(good).hexdigest()
    blob = tmp_path / "hub/models--team--model/blobs" / digest
    record = tmp_path / "model/.cache/huggingface/download/model.safetensors.metadata"
    for path, content in ((blob, good), (record, f"{'a' * 40}\n{digest}\n1.0\n".encode())):
        path.parent.mkdir(parents=True)
        path.write_bytes(content)
    env = {"HF_HUB_CACHE": str(tmp_path / "hub"), "HF_HUB_OFFLINE": "1"}
    tensors = checkpoint(bytes(len(TEXT)), nested=True)
    trial = Trial(quant_state, tmp_path / "model", CONFIG, env=env, tensors=tensors)
    (fetch,) = trial.findings()[0].fixes[0].changes
    assert (fetch.copy_of, fetch.digest) == (str(blob), digest)
