"""`doctor fix` from the command line, on real vLLM and SmolLM2."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from load_doctor.evals.demo import ON_A_CPU
from load_doctor.evals.engines import VLLM_ENV
from load_doctor.evals.models import smollm
from load_doctor.evals.models.editable import INDEX, Copy
from tests.support.loopback import free_port
from tests.support.patients import VLLM, fingerprint, tiny, weights
from tests.support.services import chatml, write_adapter, write_tokenizer

pytestmark = pytest.mark.engine
DOCTOR = Path(sys.executable).with_name("doctor")


@pytest.fixture
def smol(tmp_path):
    return Copy.of(smollm.snapshot(), tmp_path / "model")


def fix(model, *flags):
    variables = [f"{name}={value}" for name, value in VLLM_ENV.items()]
    command = [*variables, VLLM, "serve", model, *ON_A_CPU, "--port", str(free_port()), *flags]
    done = subprocess.run([DOCTOR, "fix", "--yes", "--json", "--", *command], capture_output=True)
    assert done.stdout, done.stderr
    return json.loads(done.stdout)


def outcomes(result):
    return result["status"], [attempt["outcome"] for attempt in result["attempts"]]


def test_faults_of_seven_kinds_take_one_launch(smol):
    tensors = smol.tensors()
    smol.save({f"module.{n}": t for n, t in tensors.items()} | {"v_head.weight": weights(576)}, 3)
    stale = (smol.path / INDEX).read_text()
    smol.reshard(2)
    (smol.path / INDEX).write_text(stale)
    smol.edit_config(num_key_value_heads=9, tie_word_embeddings=False, model_type="llama3")
    before = fingerprint(smol.path)

    flags = ["--tp", "2", "--swap-space", "4", "--max-model-len", "100k"]
    result = fix(smol.path / "config.json", *flags)
    assert outcomes(result) == ("fixed", ["verified"])
    assert Copy(Path(result["command"][2])).tensors() == tensors
    assert fingerprint(smol.path) == before


def test_a_hole_in_a_download_is_filled_where_it_lies(smol):
    smol.record_download(smollm.snapshot().name)
    sound = fingerprint(smol.path)
    smol.overwrite("model.safetensors", 0.5, bytes(32 << 20))
    assert outcomes(fix(smol.path)) == ("fixed", ["verified"])
    assert sound.items() < fingerprint(smol.path).items()


def test_a_lost_output_matrix_is_not_called_fixed(smol, doctor_home):
    # With this norm negated, the model is SmolLM2 only with an output matrix of its own.
    norm = smol.tensors()["model.norm.weight"]
    negated = np.frombuffer(norm.data, np.uint16) ^ 0x8000
    smol.add({"model.norm.weight": norm._replace(data=negated.tobytes())})
    smol.edit_config(tie_word_embeddings=False)
    result = fix(smol.path)
    assert outcomes(result) == ("not-fixed", ["unverified"])
    assert result["findings"][0]["code"] == "output-matrix-missing"
    assert list((doctor_home / "overlays").iterdir()) == []


@pytest.mark.slow
def test_faults_in_every_part_of_the_service_take_one_launch(smol):
    """The template lies under a name that is not read, and its end token stops nothing."""
    (smol.path / "chat_template.j2").write_text(chatml("json"))
    smol.edit_json("tokenizer_config.json", "chat_template", eos_token="<|endoftext|>")
    smol.edit_json("special_tokens_map.json", eos_token="<|endoftext|>")
    smol.edit_json("generation_config.json", eos_token_id=0)
    adapter = smol.path.with_name("runs")
    write_adapter(adapter / "checkpoint-9", rank=24, hidden=576)
    tools = ("--enable-auto-tool-choice", "--tool-call-parser", "qwen25")
    result = fix(smol.path, *tools, "--lora-modules", f"tuned={adapter}")
    assert outcomes(result) == ("fixed", ["verified"]), result
    checked = {part["aspect"] for part in result["coverage"] if part["checked"]}
    assert {"chat", "tool calls", "adapter tuned"} <= checked


@pytest.mark.slow
def test_a_draft_of_another_vocabulary_still_speculates(smol):
    small = tiny(smol.path.with_name("small"), layers=1)
    write_tokenizer(small.path)
    config = {"method": "draft_model", "model": str(small.path), "num_speculative_tokens": 2}
    result = fix(smol.path, "--speculative-config", json.dumps(config))
    assert result["status"] == "fixed", result
    assert "--speculative-config" in result["command"]
