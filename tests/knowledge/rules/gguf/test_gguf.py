"""Each verdict on a GGUF file is held against real llama-server, and so is each repair."""

import random
import shutil

import numpy as np
import pytest

from load_doctor.knowledge.rules import run_rules
from load_doctor.tools.apply.overlay import write_overlay
from load_doctor.tools.domain.change import SetModel
from load_doctor.tools.domain.command import Command
from load_doctor.tools.inspector import Inspector
from load_doctor.tools.logs.read import read_file
from tests.support.ggufs import LLAMA_SERVER, dies_saying, refusal, serving, tiny_gguf

pytestmark = pytest.mark.engine
PRE = "tokenizer.ggml.pre"
HEADS, KV_HEADS = "llama.attention.head_count", "llama.attention.head_count_kv"
CONTRADICTS = "gguf-metadata-contradicts-tensors"


def inspect(model, *flags):
    return Inspector(Command(argv=[LLAMA_SERVER, "-m", str(model), "--port", "0", *flags]))


def errors(inspector, changes=()):
    return [f for f in run_rules(inspector.facts(changes)) if f.severity == "error"]


def confirm(inspector, log, code, logged, repairable):
    """The one fault is what the engine dies of, and with its repair the engine starts."""
    (finding,) = errors(inspector)
    assert finding.code == code
    assert dies_saying(inspector.command.argv, log, logged), log.read_text()
    changes = next((fix.changes for fix in finding.fixes if fix.changes), None)
    assert bool(changes) == repairable
    if changes:
        assert errors(inspector, changes) == []
        facts = inspector.facts(changes)
        call, file = facts.call, facts.checkpoint.source.file
        if any(entry.content for entry in facts.checkpoint.files.values()):
            write_overlay(facts.checkpoint, log.parent / "overlay", lambda done, total: None)
            call = call.edited([SetModel(path=str(log.parent / "overlay" / file))])
        assert refusal(call.command.argv, log) == ""


def metadata(key, value):
    return {"metadata": {key: value}}


def tensor(name, shape):
    return {"tensors": {name: shape}}


@pytest.mark.parametrize(
    ("fault", "code", "logged", "repairable"),
    [
        ({"architecture": "llama-next"}, "gguf-architecture-unknown", "unknown model arch", False),
        (metadata("general.architecture", "Llama3"), "gguf-architecture-unknown", "unknown", True),
        ({"architecture": "clip"}, "gguf-not-a-model", "'clip'", False),
        (metadata(PRE, "smollm-next"), "gguf-tokenizer-unknown", "unknown pre-tokenizer", True),
        (metadata(PRE, "Llama_BPE"), "gguf-tokenizer-unknown", "unknown pre-tokenizer", True),
        (metadata("tokenizer.ggml.model", None), "gguf-key-missing", "key not found", True),
        (metadata("tokenizer.ggml.tokens", None), "gguf-key-missing", "tokenizer vocab", False),
        (metadata("llama.context_length", None), "gguf-key-missing", "key not found", True),
        (
            metadata("llama.attention.layer_norm_rms_epsilon", None),
            "gguf-key-missing",
            "eps",
            False,
        ),
        (metadata("llama.context_length", np.int64(512)), "gguf-key-type", "wrong type", True),
        (metadata(HEADS, np.int64(4)), "gguf-key-type", "wrong type", True),
        (metadata("llama.block_count", 1), CONTRADICTS, "wrong number of tensors", True),
        (metadata("llama.block_count", None), CONTRADICTS, "key not found", True),
        (metadata("llama.embedding_length", 256), CONTRADICTS, "error loading", True),
        (metadata("llama.feed_forward_length", 128), CONTRADICTS, "wrong shape", True),
        (metadata("llama.rope.dimension_count", 16), CONTRADICTS, "invalid n_rot", True),
        (metadata(HEADS, 8), CONTRADICTS, "invalid n_rot", True),
        (metadata(KV_HEADS, 4), CONTRADICTS, "wrong shape", True),
        (metadata(KV_HEADS, None), CONTRADICTS, "wrong shape", True),
        (metadata("llama.block_count", 3), "gguf-tensor-missing", "missing tensor", False),
        (tensor("blk.1.ffn_up.weight", None), "gguf-tensor-missing", "missing tensor", False),
        ({"architecture": "qwen3"}, "gguf-tensor-missing", "attn_k_norm", False),
        (tensor("blk.1.attn_v.weight", (32, 128)), "gguf-tensor-shape", "wrong shape", False),
        (tensor("token_embd.weight", (300, 128)), "gguf-tensor-shape", "wrong shape", True),
        (tensor("blk.0.new_gate.weight", (128,)), "gguf-tensor-unused", "wrong number", False),
    ],
)
def test_a_fault_in_the_file(tmp_path, fault, code, logged, repairable):
    (model,) = tiny_gguf(tmp_path / "m.gguf", **fault)
    confirm(inspect(model), tmp_path / "log", code, logged, repairable)


@pytest.mark.parametrize(
    ("head", "flags", "code", "logged"),
    [
        (32, "-ctv q8_0 -fa off", "cache-type-needs-flash-attention", "requires flash_attn"),
        (48, "-ctk q8_0", "cache-block-misfit", "does not divide"),
        (48, "-ctv q4_0 -fa on", "cache-block-misfit", "does not divide"),
        (32, "--override-kv llama.block_count=2", "gguf-override-malformed", "invalid type"),
        (32, "--override-kv llama.block_count=int:1", CONTRADICTS, "wrong number"),
        (32, "--draft-max 8", "option-retired", "has been removed"),
        (32, "-fa --jinja", "flag-value-invalid", "unknown value"),
        (32, "-ctk Q8_0", "flag-value-invalid", "Unsupported cache type"),
        (32, "--ctx-size=256", "flags-conflict", "invalid argument"),
        (32, "--max-model-len 256", "flag-replaced", "invalid argument"),
        (32, "--n-gpu-layer 0", "flag-misspelt", "invalid argument"),
    ],
)
def test_a_fault_in_the_flags(tmp_path, head, flags, code, logged):
    (model,) = tiny_gguf(tmp_path / "m.gguf", head=head)
    confirm(inspect(model, *flags.split()), tmp_path / "log", code, logged, repairable=True)


@pytest.mark.parametrize(
    ("oddity", "flags"),
    [
        ({}, "-ctk q8_0 -ctv q8_0"),
        ({}, "-ctk q4_0 -ctv bf16 -fa off"),
        ({}, "--ctx_size 4k -ngl all -fa 1 --no-mmap"),
        ({"head": 48}, "-ctk q8_0 -fa off"),
        ({"architecture": "qwen2"}, ""),
        ({"architecture": "gemma"}, ""),
        ({"per_part": 8}, ""),
        (metadata(PRE, None), ""),
        (metadata(PRE, "qwen2"), ""),
        (metadata("llama.rope.dimension_count", None), ""),
        (metadata("llama.vocab_size", 9999), ""),
        (metadata(KV_HEADS, [2, 2]), ""),
        (metadata(KV_HEADS, 4), f"--override-kv {KV_HEADS}=int:2"),
        (tensor("output.weight", (258, 128)), ""),
        (tensor("output_norm.weight", (1, 128)), ""),
        (tensor("blk.0.attn_q.bias", (128,)), ""),
        (tensor("rope_freqs.weight", (16,)), ""),
    ],
)
def test_a_near_miss_loads(tmp_path, oddity, flags):
    model, *_ = tiny_gguf(tmp_path / "m.gguf", **oddity)
    inspector = inspect(model, *flags.split())
    assert errors(inspector) == []
    assert refusal(inspector.command.argv, tmp_path / "log") == ""


@pytest.mark.parametrize("name", ["sha256-5ee4f07c", "model.bin", "merged-00001-of-00002.gguf"])
def test_a_whole_model_loads_under_any_name(tmp_path, name):
    (model,) = tiny_gguf(tmp_path / name)
    inspector = inspect(model)
    assert errors(inspector) == []
    assert len(inspector.facts().checkpoint.tensors) == 20
    assert refusal(inspector.command.argv, tmp_path / "log") == ""


def test_a_context_with_a_suffix_is_a_warning(tmp_path):
    (model,) = tiny_gguf(tmp_path / "m.gguf")
    (finding,) = run_rules(inspect(model, "-c", "32k").facts())
    assert (finding.code, finding.severity) == ("context-suffix-ignored", "warning")
    assert run_rules(inspect(model, "-c", "320").facts()) == []


def test_a_folder_with_one_model_and_its_projector(tmp_path):
    tiny_gguf(tmp_path / "m.gguf", per_part=8)
    tiny_gguf(tmp_path / "mmproj.gguf", architecture="clip")
    confirm(inspect(tmp_path), tmp_path / "log", "gguf-needs-a-file", "read magic", True)


def test_no_choice_is_made_between_two_models(tmp_path):
    tiny_gguf(tmp_path / "one.gguf")
    tiny_gguf(tmp_path / "two.gguf")
    confirm(inspect(tmp_path), tmp_path / "log", "gguf-needs-a-file", "read magic", False)


@pytest.mark.parametrize(
    ("name", "content"),
    [("model.safetensors", b"\2\0\0\0\0\0\0\0{}"), ("ggml-q4_0.bin", b"tjgg\3\0\0\0" * 9)],
)
def test_weights_of_another_format(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    confirm(inspect(tmp_path / name), tmp_path / "log", "gguf-required", "invalid magic", False)


@pytest.mark.parametrize(
    ("given", "repairable"),
    [("tiny-Q4_K_M", True), ("Tiny-q4_k_m.gguf", True), ("tiny-Q4_K_S.gguf", False)],
)
def test_a_path_that_does_not_exist(tmp_path, given, repairable):
    tiny_gguf(tmp_path / "tiny-Q4_K_M.gguf")
    confirm(inspect(tmp_path / given), tmp_path / "log", "gguf-not-found", "No such", repairable)


def test_a_split_named_without_its_numbers(tmp_path):
    tiny_gguf(tmp_path / "m.gguf", per_part=8)
    confirm(inspect(tmp_path / "m.gguf"), tmp_path / "log", "gguf-not-found", "No such", True)


def test_a_hub_id_belongs_to_hf():
    (finding,) = errors(inspect("some/model-GGUF:Q8_0"))
    assert finding.fixes[0].changes[0].add == ["-hf", "some/model-GGUF:Q8_0"]


@pytest.mark.parametrize("name", ["some/tiny-GGUF", "some/tiny-GGUF:q4_k_m"])
def test_a_download_is_judged_in_the_hub_cache(tmp_path, monkeypatch, name):
    repo, commit = tmp_path / "models--some--tiny-GGUF", "a" * 40
    for folder in ("refs", f"snapshots/{commit}"):
        (repo / folder).mkdir(parents=True)
    (repo / "refs/main").write_text(commit)
    tiny_gguf(repo / "snapshots" / commit / "tiny-Q4_K_M.gguf", **metadata(KV_HEADS, 4))
    tiny_gguf(repo / "snapshots" / commit / "tiny-Q8_0.gguf")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")

    def download(given):
        return Inspector(Command(argv=[LLAMA_SERVER, "--offline", "--port", "0", "-hf", given]))

    confirm(download(name), tmp_path / "log", CONTRADICTS, "wrong shape", repairable=True)
    assert errors(download("some/tiny-GGUF:Q8_0")) == []
    assert download("some/tiny-GGUF:Q5_K_M").facts().checkpoint.source.problem == "opaque"


@pytest.mark.parametrize(
    ("flags", "logged", "repairable"),
    [("--lora lost.gguf", "No such", True), ("--chat-template-file t.jinja", "to open", True)],
)
def test_another_file_that_does_not_exist(tmp_path, flags, logged, repairable):
    (model,) = tiny_gguf(tmp_path / "m.gguf")
    (tmp_path / "t.jinja").write_text("{% for m in messages %}{{ m.content }}{% endfor %}")
    inspector = inspect(model, *flags.split())
    confirm(inspector, tmp_path / "log", "side-file-missing", logged, repairable)


def test_a_path_in_place_of_a_template_swallows_the_chat(tmp_path):
    def prompt(changes):
        with serving(inspector.facts(changes).call.command.argv, tmp_path / "log") as client:
            chat = {"messages": [{"role": "user", "content": "Hello"}]}
            return client.post("/apply-template", json=chat).json()["prompt"]

    (model,) = tiny_gguf(tmp_path / "m.gguf")
    (tmp_path / "t.jinja").write_text("{% for m in messages %}{{ m.content }}{% endfor %}")
    inspector = inspect(model, "--chat-template", str(tmp_path / "t.jinja"))
    (finding,) = errors(inspector)
    assert finding.code == "template-given-as-path"
    assert prompt([]) == str(tmp_path / "t.jinja")
    assert prompt(finding.fixes[0].changes) == "Hello"
    assert errors(inspect(model, "--chat-template", "chatml")) == []


def test_files_beside_the_model_play_no_role(tmp_path):
    (model,) = tiny_gguf(tmp_path / "m.gguf")
    (tmp_path / "config.json").write_text('{"hidden_size": "9", "max_position_embeddings": 8}')
    (tmp_path / "other.gguf").write_bytes(b"GGUF")
    assert run_rules(inspect(model, "-c", "256").facts()) == []


def test_vllm_needs_a_plugin_and_sglang_does_not(tmp_path):
    (model,) = tiny_gguf(tmp_path / "m.gguf")

    def codes(engine):
        program = LLAMA_SERVER.replace("llama.cpp/bin/llama-server", f"{engine}/bin/{engine}")
        return {f.code for f in errors(Inspector(Command(argv=[program, "serve", str(model)])))}

    assert "gguf-unsupported" in codes("vllm")
    assert "gguf-unsupported" not in codes("sglang")


def test_a_later_part_of_a_split(tmp_path):
    parts = tiny_gguf(tmp_path / "m.gguf", per_part=8)
    confirm(inspect(parts[1]), tmp_path / "log", "gguf-wrong-part", "first split", True)


@pytest.mark.parametrize(
    "names",
    [
        ["m-Q4_0.gguf", "m-Q8_0-00002-of-00003.gguf", "m-Q8_0-00003-of-00003.gguf"],
        ["m.gguf", "base-00002-of-00003.gguf", "tuned-00003-of-00003.gguf"],
        ["m.gguf", "m-00002-of-00003.gguf", "lost.txt"],
    ],
)
def test_parts_that_may_not_be_one_model_keep_their_names(tmp_path, names):
    parts = tiny_gguf(tmp_path / "x.gguf", per_part=8)
    first, *_ = [part.rename(tmp_path / name) for part, name in zip(parts, names, strict=True)]
    confirm(inspect(first), tmp_path / "log", "gguf-parts-mismatch", "split file name", False)


def test_a_part_that_is_there_twice_is_not_chosen(tmp_path):
    first, second, _ = tiny_gguf(tmp_path / "m.gguf", per_part=8)
    shutil.copy(second, tmp_path / "other.gguf")
    renamed = first.rename(tmp_path / "model.gguf")
    confirm(inspect(renamed), tmp_path / "log", "gguf-parts-mismatch", "split file name", False)


def test_one_part_saved_as_another(tmp_path):
    parts = tiny_gguf(tmp_path / "m.gguf", per_part=8)
    shutil.copy(parts[1], parts[2])
    confirm(inspect(parts[0]), tmp_path / "log", "gguf-parts-mismatch", "split file idx", False)


@pytest.mark.parametrize("per_part", [0, 8])
def test_rotary_buffers_are_dropped(tmp_path, per_part):
    buffers = {f"blk.{n}.attn_rot_embd": (16,) for n in range(2)}
    first, *_ = tiny_gguf(tmp_path / "m.gguf", tensors=buffers, per_part=per_part)
    inspector, log, overlay = inspect(first), tmp_path / "log", tmp_path / "overlay"
    assert dies_saying(inspector.command.argv, log, "wrong number of tensors")
    (finding,) = errors(inspector)
    assert errors(inspector, finding.fixes[0].changes) == []

    overlay.mkdir()
    checkpoint = inspector.facts(finding.fixes[0].changes).checkpoint
    for name in checkpoint.loaded:
        (overlay / name).write_bytes(checkpoint.files[name].read())
    assert refusal([LLAMA_SERVER, "-m", overlay / first.name], log) == ""


def test_no_changed_header_breaks_a_rule(tmp_path):
    (model,) = tiny_gguf(tmp_path / "m.gguf", head=8)
    whole, chance = model.read_bytes(), random.Random(1)
    places = [*range(600), *range(3000, 4500)]  # All but the vocabulary.
    for _ in range(150):
        changed = bytearray(whole)
        for at in chance.sample(places, 2):
            changed[at] = chance.choice([0, 1, 255, chance.randrange(256)])
        model.write_bytes(changed)
        for finding in run_rules(inspect(model, "-ctk", "q8_0").facts()):
            assert finding.model_dump_json()


@pytest.mark.parametrize(
    ("markers", "name"),
    [
        ("<|im_start|> <|im_end|>", "chatml"),
        ("<|im_start|> <|im_sep|> <|im_end|>", "phi4"),
        ("<|start_header_id|> <|eot_id|>", "llama3"),
        ("<start_of_turn> <end_of_turn>", "gemma"),
        ("<|assistant|> <|end|>", "phi3"),
        ("USER:", None),
    ],
)
def test_a_failing_template_gives_way_only_to_its_own_format(tmp_path, markers, name):
    template = {"tokenizer.chat_template": "{% turn %}" + markers}
    inspector, log = inspect(*tiny_gguf(tmp_path / "m.gguf", metadata=template)), tmp_path / "log"
    assert dies_saying(inspector.command.argv, log, "Unknown statement")
    found = [
        f for f in run_rules(inspector.facts((), read_file(str(log)))) if f.severity == "error"
    ]
    assert [f.fixes[0].changes[0].add[-1] for f in found] == [name] * bool(name)
    for finding in found:
        with serving(inspector.facts(finding.fixes[0].changes).call.command.argv, log) as client:
            chat = {"messages": [{"role": "user", "content": "Hello"}]}
            prompt = client.post("/apply-template", json=chat).json()["prompt"]
        assert all(marker in prompt for marker in markers.split())
