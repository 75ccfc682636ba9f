"""Architectures that no table describes. Real llama.cpp judges each candidate, and the result."""

import shutil
import subprocess
import sys
from pathlib import Path

import gguf
import numpy as np
import pytest

from load_doctor.agent import api
from load_doctor.agent.state import Options
from load_doctor.tools.apply.overlay import write_overlay
from load_doctor.tools.domain.change import EditMetadata, MapTensors, Recipe
from load_doctor.tools.domain.command import Command
from load_doctor.tools.inspector import Inspector
from tests.support.ggufs import LLAMA_SERVER, VOCAB, refusal, tiny_gguf
from tests.support.loopback import free_port

pytestmark = pytest.mark.engine
GEMMA2 = {
    f"blk.{n}.post_{part}_norm.weight": (128,) for n in (0, 1) for part in ("attention", "ffw")
}
QK_NORMS = {f"blk.{n}.attn_{part}_norm.weight": (32,) for n in (0, 1) for part in "qk"}
MATRICES = ("attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down")


@pytest.fixture(autouse=True)
def rehearsing(monkeypatch):
    monkeypatch.delenv("DOCTOR_WITHOUT")


def command(file, *flags, **env):
    return Command(
        argv=[LLAMA_SERVER, "-m", str(file), "--port", str(free_port()), *flags], env=env
    )


def layer(name):
    return f"blk.{{layer}}.{name}.weight"


def healthy(folder, architecture="gemma2", tensors=GEMMA2):
    (folder / "healthy").mkdir()
    return tiny_gguf(folder / "healthy/m.gguf", architecture=architecture, tensors=tensors)[0]


def written(file, changes, folder):
    write_overlay(Inspector(command(file)).facts(changes).checkpoint, folder, lambda *_: None)
    return folder / file.name


def repair(file, *flags, **env):
    result = api.check(command(file, *flags, **env), Options(deep=True))
    assert result.status == "will-fail"
    errors = [found for found in result.findings if found.severity == "error"]
    return [change for found in errors for fix in found.fixes[:1] for change in fix.changes]


def tensors_of(file):
    return {tensor.name: tensor.data.tobytes() for tensor in gguf.GGUFReader(file).tensors}


@pytest.mark.parametrize(
    ("key", "wrong", "right"),
    [
        ("attention.head_count_kv", 4, 2),
        ("attention.head_count_kv", None, 2),
        ("feed_forward_length", 192, 96),
        ("embedding_length", 256, 128),
        ("block_count", 1, 2),
    ],
)
def test_a_wrong_dimension_is_worked_out(tmp_path, key, wrong, right):
    metadata = {f"gemma2.{key}": wrong}
    (file,) = tiny_gguf(
        tmp_path / "m.gguf", architecture="gemma2", tensors=GEMMA2, metadata=metadata
    )
    (change,) = repair(file)
    assert f"gemma2.{key}" in repr(change)
    assert f"int:{right}" in repr(change) or f": {right}}}" in repr(change)


@pytest.mark.parametrize(
    "recipes",
    [
        [Recipe(read=[layer(name)], write=[layer(name)], transpose=True) for name in MATRICES],
        [Recipe(read=[layer("ffn_gate"), layer("ffn_up")], write=[layer("ffn_up")])],
        [Recipe(read=[layer("post_ffw_norm")], write=[layer("post_mlp_norm")])],
        [
            Recipe(read=["token_embd.weight"], write=["model.embed_tokens.weight"]),
            Recipe(read=[layer("ffn_up")], write=["model.layers.{layer}.mlp.up_proj.weight"]),
        ],
    ],
)
def test_the_tensors_get_back_their_names_and_shapes(tmp_path, recipes):
    original = healthy(tmp_path)
    file = written(original, [MapTensors(recipes=recipes)], tmp_path / "spoilt")
    assert tensors_of(written(file, repair(file), tmp_path / "repaired")) == tensors_of(original)


@pytest.mark.parametrize(
    ("stated", "tensors", "meant"),
    [("mistral", {}, "llama"), ("qwen2", QK_NORMS, "qwen3"), ("Gemma-2", GEMMA2, "gemma2")],
)
def test_an_architecture_gets_its_right_name(tmp_path, stated, tensors, meant):
    (change,) = repair(healthy(tmp_path, stated, tensors))
    assert isinstance(change, EditMetadata)
    assert (change.set["general.architecture"], change.set[f"{meant}.block_count"]) == (meant, 2)


@pytest.mark.parametrize(
    "tensors",
    [
        GEMMA2 | {"blk.1.post_ffw_norm.weight": None},
        GEMMA2 | {"blk.1.ffn_gate.weight": None},
        GEMMA2 | {"output.weight": (len(VOCAB), 128)},
    ],
)
def test_no_weight_is_invented_or_thrown_away(tmp_path, tensors):
    assert repair(healthy(tmp_path, tensors=tensors)) == []


@pytest.mark.parametrize(
    ("metadata", "tensors"),
    [
        ({"gemma2.embedding_length": None}, {}),
        ({"gemma2.feed_forward_length": [96]}, {}),
        ({"gemma2.expert_used_count": 2}, {}),
        ({"gemma2.feed_forward_length": [96, 64, 96]}, {}),
        ({"split.count": 2, "split.tensors.count": 24}, {}),
        ({"gemma2.rope.scaling.type": "default"}, {}),
        ({"tokenizer.ggml.model": "bpe"}, {}),
        ({"tokenizer.ggml.tokens": [*VOCAB[:-1], VOCAB[0]]}, {}),
        ({"tokenizer.ggml.token_type": [1] * (len(VOCAB) - 1)}, {}),
        ({}, {"output_norm.weight": (128, 1)}),
        ({}, {"v.blk.0.attn_q.weight": (8, 8), "mm.0.weight": (8, 8)}),
        ({}, {"token_embd.weight": None, "output.weight": (len(VOCAB), 128)}),
    ],
)
def test_the_real_server_starts_on_the_repair(tmp_path, metadata, tensors):
    file = tmp_path / "m.gguf"
    tiny_gguf(file, architecture="gemma2", tensors=GEMMA2 | tensors, metadata=metadata)
    changes = repair(file)
    argv = Inspector(command(file)).facts(changes).call.command.argv
    argv[2] = str(written(file, changes, tmp_path / "repaired"))
    assert changes and not refusal(argv, tmp_path / "log")


def test_a_qwen3_without_its_norms_is_no_qwen2(tmp_path):
    assert repair(healthy(tmp_path, "qwen3", {})) == []


def test_the_servers_own_parser_finds_the_variable_at_fault(tmp_path):
    changes = repair(healthy(tmp_path), LLAMA_ARG_N_CPU_MOE="", LLAMA_ARG_THREADS="1")
    assert [(change.name, change.value) for change in changes] == [("LLAMA_ARG_N_CPU_MOE", None)]


@pytest.mark.parametrize(
    ("words", "value"),
    [
        ("--lora-scaled a.gguf 0.5", "a.gguf:0.5"),
        ("--lora-scaled a.gguf 0.5 a.gguf 2", "a.gguf:0.5,a.gguf:2"),
        ("--lora-scaled a.gguf 0.5 --lora-scaled a.gguf 2", "a.gguf:0.5,a.gguf:2"),
        ("--lora-scaled a.gguf:1 --lora-scaled a.gguf 2", "a.gguf:1,a.gguf:2"),
        ("--lora a.gguf a.gguf", "a.gguf,a.gguf"),
        ("--chat-template-kwargs {enable_thinking: false}", '{"enable_thinking": false}'),
    ],
)
def test_the_parts_of_one_value_are_joined(tmp_path, monkeypatch, words, value):
    monkeypatch.chdir(tmp_path)
    writer = gguf.GGUFWriter("a.gguf", "gemma2")
    writer.add_type("adapter")
    writer.add_string("adapter.type", "lora")
    for factor, shape in (("a", (4, 128)), ("b", (128, 4))):
        writer.add_tensor(f"blk.0.attn_q.weight.lora_{factor}", np.ones(shape, np.float32))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    result = api.check(command(healthy(tmp_path), *words.split()))
    assert result.command[-2:] == [words.split()[0], value]


def test_a_missing_head_count_follows_from_the_rotary_size(tmp_path):
    (file,) = tiny_gguf(tmp_path / "m.gguf", metadata={"llama.attention.head_count": None})
    assert [change.set for change in repair(file)] == [{"llama.attention.head_count": 4}]


def test_a_big_endian_file_gets_back_every_value(tmp_path):
    original, file = tmp_path / "q8.gguf", tmp_path / "m.gguf"
    quantize = [Path(LLAMA_SERVER).with_name("llama-quantize"), healthy(tmp_path), original, "Q8_0"]
    subprocess.run(quantize, capture_output=True, check=True)
    shutil.copy(original, file)
    swap = [sys.executable, "-m", "gguf.scripts.gguf_convert_endian", file, "big"]
    subprocess.run(swap, input=b"YES\n", capture_output=True, check=True)
    assert tensors_of(written(file, repair(file), tmp_path / "repaired")) == tensors_of(original)
