"""GGUF files against the Transformers files that they come from, with real llama.cpp as judge."""

import json
import shutil

import numpy as np
import pytest
from tokenizers import Regex, Tokenizer, pre_tokenizers

from load_doctor.agent import api
from load_doctor.agent.state import Options
from load_doctor.evals.models import smollm
from load_doctor.evals.models.catalog import place
from load_doctor.evals.models.gguf_writer import rewrite
from load_doctor.knowledge.models.conversion import _PRE_TOKENIZERS
from load_doctor.knowledge.operators.to_gguf import _llama3_factors
from load_doctor.tools.domain.command import Command
from tests.support.ggufs import LLAMA_SERVER, serving
from tests.support.loopback import free_port
from tests.support.patients import Yes

pytestmark = pytest.mark.engine
TEXT = "<|im_start|>In 2024,  we've sold 1234567 units:\n\n  x+=1;<|im_end|>"


def command(model, *flags):
    argv = [LLAMA_SERVER, "-m", str(model), "-t", "1", "-c", "256", *flags]
    return Command(argv=[*argv, "--port", str(free_port())])


def fixed(model, *flags):
    result = api.fix(command(model, *flags), Options(untrained=True), Yes())
    assert result.status == "fixed", result.findings
    return result


def answers(argv, log):
    with serving(argv, log) as client:
        tokens = client.post("/tokenize", json={"content": TEXT}).json()["tokens"]
        body = {"prompt": "The Eiffel Tower is located in", "n_predict": 8, "temperature": 0}
        return tokens, client.post("/completion", json=body).json()["content"]


def test_a_transformers_folder_is_converted_to_the_same_model(tmp_path):
    place("smollm", tmp_path / "model")
    result = fixed(tmp_path / "model")
    healthy = answers(command(smollm.as_gguf()).argv, tmp_path / "log")
    assert answers(result.command, tmp_path / "log") == healthy
    assert "Paris" in healthy[1]


@pytest.mark.parametrize("how", [how for how in _PRE_TOKENIZERS if len(how[0][0]) > 9])
def test_llama_cpp_splits_text_as_the_tokenizer_does(tmp_path, how):
    ((pattern,), ignore_merges), folder = how, tmp_path / "model"
    place("tiny-qwen3", folder)
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    steps = pre_tokenizers.Split(Regex(pattern), "isolated")
    bytewise = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence([steps, bytewise])
    tokenizer.model.ignore_merges = ignore_merges
    (folder / "tokenizer.json").unlink()
    tokenizer.save(str(folder / "tokenizer.json"))
    with serving(fixed(folder).command, tmp_path / "log") as client:
        tokens = client.post("/tokenize", json={"content": TEXT}).json()["tokens"]
    assert tokens == tokenizer.encode(TEXT).ids


def test_an_architecture_that_needs_more_than_renaming_is_left_to_the_real_converter(tmp_path):
    place("tiny-qwen3-moe", tmp_path / "model")
    (found,) = [f for f in api.check(command(tmp_path / "model")).findings if f.blocks_launch]
    assert [fix.safety for fix in found.fixes] == ["manual"]


def test_llama_3_slows_only_the_low_frequencies():
    rope = {"factor": 8, "low_freq_factor": 1, "high_freq_factor": 4}
    factors = _llama3_factors(rope | {"original_max_position_embeddings": 8192}, 5e5, 128)
    # Wavelengths pass 8192 / 4 after the 29th frequency, and 8192 after the 35th.
    assert (factors[:29], factors[35:]) == ([1] * 29, [8] * 29)
    assert (np.diff(factors[28:36]) > 0).all()


@pytest.fixture
def converted(tmp_path):
    """A tiny GGUF file beside the files that it was converted from."""
    place("tiny-llama", tmp_path / "model")
    argv = fixed(tmp_path / "model").command
    return shutil.copy(argv[argv.index("-m") + 1], tmp_path / "model/tiny.gguf")


def errors(file):
    return [found for found in api.check(command(file)).findings if found.severity == "error"]


def test_each_silent_difference_from_the_original_is_mended(converted, tmp_path):
    assert errors(converted) == []
    tokenizer = json.loads((tmp_path / "model/tokenizer.json").read_text())
    wrong = {
        "llama.attention.layer_norm_rms_epsilon": 0.01,
        "tokenizer.ggml.pre": None,
        "tokenizer.ggml.add_bos_token": True,
    }
    rewrite(converted, metadata=wrong)
    result = fixed(converted)
    assert (len(result.attempts), len(errors(converted))) == (1, 3)
    with serving(result.command, tmp_path / "log") as client:
        tokens = client.post("/tokenize", json={"content": TEXT}).json()["tokens"]
    assert tokens == Tokenizer.from_str(json.dumps(tokenizer)).encode(TEXT).ids


def test_merges_that_were_cut_short_come_from_the_original(tmp_path):
    place("smollm", tmp_path / "model")
    file = shutil.copy(smollm.as_gguf(), tmp_path / "model/model.gguf")
    assert errors(file) == []
    rewrite(file, metadata={"tokenizer.ggml.merges": ["i n"]})
    healthy = answers(command(smollm.as_gguf()).argv, tmp_path / "log")
    assert answers(fixed(file).command, tmp_path / "log") == healthy


def test_a_publishers_own_template_and_end_token_are_no_fault(converted):
    own = {"tokenizer.chat_template": "{{ messages[0].content }}", "tokenizer.ggml.eos_token_id": 0}
    rewrite(converted, metadata=own)
    assert errors(converted) == []


def test_markers_stored_as_normal_text_are_found_without_the_original(tmp_path):
    file = shutil.copy(smollm.as_gguf(), tmp_path / "model.gguf")
    rewrite(file, metadata={"tokenizer.ggml.token_type": None})
    result = fixed(file)
    assert [found.code for found in result.findings] == ["gguf-markers-not-special"]
    tokens = answers(result.command, tmp_path / "log")[0]
    assert (tokens[0], tokens[-1]) == (1, 2)


def test_a_bos_token_that_is_never_added_may_be_absent(converted):
    rewrite(
        converted,
        metadata=dict.fromkeys(
            f"tokenizer.ggml.{key}" for key in ("bos_token_id", "add_bos_token")
        ),
    )
    assert errors(converted) == []


def test_another_save_in_the_folder_is_not_converted_in_place_of_the_named_one(tmp_path):
    place("tiny-llama", tmp_path / "model")
    (tmp_path / "model/pytorch_model.bin").write_bytes(b"another save")
    result = api.check(command(tmp_path / "model/pytorch_model.bin"))
    assert not any(fix.changes for found in result.findings for fix in found.fixes)
