"""Each verifier passes a healthy launch of real vLLM, and fails a broken one."""

import json
import subprocess

import pytest
from huggingface_hub import snapshot_download

from load_doctor.evals.faults.installation import install
from load_doctor.evals.models.editable import Copy
from load_doctor.evals.models.extras import write_adapter
from load_doctor.evals.models.tiny import Tiny
from load_doctor.tools.trial import symptoms
from tests.support.verdicts import ROOT, outcomes, tool_model, verdicts

pytestmark = [pytest.mark.engine, pytest.mark.slow]
TOOLS = "--enable-auto-tool-choice --tool-call-parser"
SOUND_OR_BROKEN = pytest.mark.parametrize("broken", [False, True], ids=["sound", "broken"])


def downloaded(repo, folder):
    wanted = ["*.json", "*.txt", "model.safetensors"]
    source = snapshot_download(
        repo, allow_patterns=wanted, ignore_patterns=["onnx/*", "openvino/*"]
    )
    return Copy.of(source, folder / "model")


def zero(model, *parts):
    tensors = {n: t for n, t in model.tensors().items() if any(part in n for part in parts)}
    assert tensors
    model.add({name: t._replace(data=bytes(len(t.data))) for name, t in tensors.items()})


@pytest.fixture(scope="module")
def audio_packages(tmp_path_factory):
    """vLLM's `audio` extra is not in the shared installation."""
    site = tmp_path_factory.mktemp("audio") / "python3.11" / "site-packages"
    site.mkdir(parents=True)
    install("soundfile==0.13.1", site)
    return {"PYTHONPATH": str(site)}


def test_an_agents_launch_with_a_sound_and_two_broken_adapters(tmp_path):
    model = tool_model(tmp_path)
    write_adapter(model, tmp_path / "sound", 0.1)
    write_adapter(model, tmp_path / "garbage", 10)
    write_adapter(model, tmp_path / "misnamed", 0.1)
    weights = tmp_path / "misnamed/adapter_model.safetensors"
    weights.write_bytes(weights.read_bytes().replace(b".model.layers.", b".inner.layers."))
    flags = (
        f"{TOOLS} hermes --reasoning-parser qwen3 --structured-outputs-config.backend xgrammar "
        "--enable-lora --lora-modules sound=./sound garbage=./garbage misnamed=./misnamed "
        "--served-model-name first second"
    )
    found = outcomes(verdicts("vllm", tmp_path, flags, speculation="ngram"))
    assert {part: outcome for part, outcome in found.items() if outcome != "passed"} == {
        "adapter garbage": symptoms.ADAPTER_DEGENERATE,
        "adapter misnamed": symptoms.ADAPTER,
        "speculative decoding": symptoms.SPECULATION,
    }
    assert found.keys() >= {
        *("completion", "tokenizing", "likelihood", "chat", "tool calls", "reasoning"),
        *("structured output", "adapter sound", "context", "served name second"),
    }


def test_a_launch_with_wrong_parsers_and_a_wrong_stop_token(tmp_path):
    model = tool_model(tmp_path)
    model.edit_config(eos_token_id=0)
    model.edit_json("generation_config.json", eos_token_id=0)
    for name in ("tokenizer_config.json", "special_tokens_map.json"):
        model.edit_json(name, eos_token="<|endoftext|>")
    ngram = json.dumps({"method": "ngram", "num_speculative_tokens": 3, "prompt_lookup_max": 3})
    flags = f"{TOOLS} pythonic --reasoning-parser granite --speculative-config '{ngram}'"
    found = verdicts("vllm", tmp_path, flags, context=1024, names=("other",))
    assert "template's format is not parsed by pythonic" in found["tool calls"].evidence
    assert outcomes(found) == {
        **dict.fromkeys(("completion", "tokenizing", "likelihood"), "passed"),
        "speculative decoding": "passed",
        "chat": symptoms.ENDLESS,
        "tool calls": symptoms.TOOLS,
        "reasoning": symptoms.REASONING,
        "context": symptoms.LISTING,
        "served name other": symptoms.LISTING,
    }


def test_random_weights_with_a_lost_template_and_a_doubled_bos(tmp_path):
    Tiny().save(tmp_path / "model")
    model, end = Copy(tmp_path / "model"), "<|endoftext|>"
    bos = {"SpecialToken": {"id": end, "type_id": 0}}
    text = [bos, bos, {"Sequence": {"id": "A", "type_id": 0}}]
    special = {end: {"id": end, "ids": [257], "tokens": [end]}}
    twice = {"type": "TemplateProcessing", "single": text, "pair": text, "special_tokens": special}
    model.edit_json("tokenizer.json", post_processor=twice)
    model.edit_config(_name_or_path="acme/tiny-instruct")
    found = outcomes(verdicts("vllm", tmp_path))
    assert (found["tokenizing"], found["likelihood"], found["chat"]) == (
        symptoms.DOUBLED_BOS,
        symptoms.DEGENERATE,
        symptoms.CHAT,
    )


def test_a_grammar_backend_that_is_not_installed(tmp_path):
    Tiny().save(tmp_path / "model")
    flags = "--structured-outputs-config.backend lm-format-enforcer"
    found = outcomes(verdicts("vllm", tmp_path, flags, untrained=True))
    assert found["structured output"] == symptoms.STRUCTURED


@pytest.mark.parametrize("modality", ["image", "audio"])
def test_an_input_must_reach_the_model(tmp_path, modality, audio_packages):
    Tiny().save(tmp_path / "model")
    script = [ROOT / ".engines/vllm/bin/python", ROOT / "tests/support/multimodal.py"]
    subprocess.run([*script, modality, tmp_path / "model"], check=True)
    # Transformers 5 saves two prefixes differently from the published checkpoints that vLLM loads.
    Copy(tmp_path / "model").rename(
        lambda name: name.replace("vision_tower.", "vision_tower.vision_model.").replace(
            ".model.model.", ".model."
        )
    )

    def outcome():
        flags = "--max-model-len 1024"
        found = verdicts("vllm", tmp_path, flags, untrained=True, env=audio_packages)
        return outcomes(found)[f"{modality} input"]

    assert outcome() == "passed"
    zero(Copy(tmp_path / "model"), "multi_modal_projector")
    assert outcome() == symptoms.MEDIA_IGNORED


@SOUND_OR_BROKEN
def test_embeddings(tmp_path, broken):
    model = downloaded("sentence-transformers/all-MiniLM-L6-v2", tmp_path)
    if broken:
        zero(model, "layer.5.output.LayerNorm.weight")
    found = outcomes(verdicts("vllm", tmp_path, "--max-model-len 256"))
    assert found["embeddings"] == (symptoms.DEGENERATE if broken else "passed")


@SOUND_OR_BROKEN
def test_a_cross_encoder_ranks_and_classifies(tmp_path, broken):
    model = downloaded("cross-encoder/ms-marco-MiniLM-L6-v2", tmp_path)
    if broken:
        zero(model, "classifier.weight")
    found = outcomes(verdicts("vllm", tmp_path, other_task="classify"))
    expected = symptoms.DEGENERATE if broken else "passed"
    assert (found["reranking"], found["classification"]) == (expected, expected)


@SOUND_OR_BROKEN
def test_transcription(tmp_path, broken, audio_packages):
    model = downloaded("openai/whisper-tiny", tmp_path)
    if broken:
        zero(model, "encoder.conv1.weight")
    found = outcomes(verdicts("vllm", tmp_path, "--max-model-len 448", env=audio_packages))
    assert found["transcription"] == (symptoms.DEGENERATE if broken else "passed")
