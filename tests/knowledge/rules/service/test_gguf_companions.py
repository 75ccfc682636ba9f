"""Each verdict on what llama.cpp loads besides its model, beside the real llama-server's."""

import gguf
import numpy as np
import pytest

from load_doctor.knowledge.models.chat import FORMATS
from tests.support.ggufs import LLAMA_SERVER, VOCAB, refusal, serving, tiny_gguf
from tests.support.services import Launch, chatml

TOKENS, TYPES = "tokenizer.ggml.tokens", "tokenizer.ggml.token_type"


@pytest.fixture
def folder(folder):
    tiny_gguf(folder / "model.gguf", tensors={"output.weight": (len(VOCAB), 128)})
    return folder


def write(path, architecture, shapes, **metadata):
    writer = gguf.GGUFWriter(path, architecture)
    for key, value in metadata.items():
        writer.add_key_value(key.replace("__", "."), value, gguf.GGUFValueType.get_type(value))
    for name, shape in shapes.items():
        writer.add_tensor(name, np.full(shape, 0.01, np.float32))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def types_of(tokens):
    kinds = gguf.TokenType
    return [int(kinds.CONTROL if token.startswith("<|") else kinds.NORMAL) for token in tokens]


def command(folder, *flags):
    return [LLAMA_SERVER, "-m", str(folder / "model.gguf"), *map(str, flags)]


@pytest.mark.parametrize(
    ("architecture", "kind", "module", "shapes", "code"),
    [
        ("llama", "adapter", "blk.0.attn_k", [(4, 128), (64, 4)], None),
        ("llama", "adapter", "token_embd", [(len(VOCAB), 4), (128, 4)], None),
        ("llama", "model", "blk.0.attn_k", [(4, 128), (64, 4)], "adapter-unsupported"),
        ("qwen2", "adapter", "blk.0.attn_k", [(4, 128), (64, 4)], "adapter-base-mismatch"),
        ("llama", "adapter", "blk.0.attn_k", [(4, 128), (128, 4)], "adapter-base-mismatch"),
        ("llama", "adapter", "blk.5.attn_k", [(4, 128), (64, 4)], "adapter-base-mismatch"),
        ("llama", "adapter", "blk.0.attn_k", [(4, 128)], "adapter-base-mismatch"),
    ],
)
def test_an_adapter_is_refused_where_llama_cpp_refuses_it(
    folder, architecture, kind, module, shapes, code
):
    tensors = {f"{module}.weight.lora_{m}": shape for m, shape in zip("ab", shapes, strict=False)}
    path = folder / "tuned.gguf"
    write(path, architecture, tensors, general__type=kind, adapter__type="lora")
    for flags in ("--lora tuned.gguf", "--lora-scaled tuned.gguf:0.5"):
        assert Launch(folder, flags, "llama.cpp").codes == [code] * bool(code)
    assert bool(refusal(command(folder, "--lora", path), folder / "log")) == bool(code)


def test_one_adapter_of_a_list_is_absent_or_no_gguf(folder):
    shapes = {"blk.0.attn_q.weight.lora_a": (4, 128), "blk.0.attn_q.weight.lora_b": (128, 4)}
    write(folder / "a.gguf", "llama", shapes, general__type="adapter", adapter__type="lora")
    for other, code in (("gone.gguf", "side-file-missing"), ("model", "adapter-unsupported")):
        launch = Launch(folder, f"--lora a.gguf,{other}", "llama.cpp")
        assert launch.codes == [code]
        assert launch.after_fix().call.value("--lora") == "a.gguf"


@pytest.mark.parametrize(
    ("tokens", "fits"),
    [
        (VOCAB, True),
        ([*VOCAB, "<more>"], True),
        ([*VOCAB, *(f"<{n}>" for n in range(200))], False),
        ([*VOCAB[:9], VOCAB[10], VOCAB[9], *VOCAB[11:]], False),
    ],
)
def test_a_draft_needs_nearly_the_same_tokens(folder, tokens, fits):
    end = {"tokenizer.ggml.eos_token_id": len(VOCAB) - 1}
    shapes = {"token_embd.weight": (len(tokens), 128)}
    tiny_gguf(folder / "small.gguf", metadata={TOKENS: tokens} | end, tensors=shapes)
    flags = ("--spec-type", "draft-simple", "-md", str(folder / "small.gguf"))
    assert Launch(folder, " ".join(flags), "llama.cpp").codes == ["draft-mismatch"] * (not fits)
    with serving(command(folder, *flags), folder / "log") as client:
        assert bool(client and client.get("/slots").json()[0]["speculative"]) == fits


@pytest.mark.parametrize(
    ("architecture", "width", "codes"),
    [
        ("clip", 128, []),
        ("clip", 256, ["projector-unusable"]),
        ("llama", 128, ["projector-unusable"]),
    ],
)
def test_a_projector_must_give_embeddings_of_the_models_width(folder, architecture, width, codes):
    write(folder / "mmproj.gguf", architecture, {"mm.0.weight": (width, 64)})
    assert Launch(folder, "--mmproj mmproj.gguf", "llama.cpp").codes == codes


def test_a_lost_template_is_replaced_by_one_that_llama_cpp_renders(folder):
    turns = FORMATS[2]
    tokens = [*VOCAB[:-1], *turns.tokens]
    stated = {
        TOKENS: tokens,
        TYPES: types_of(tokens),
        "tokenizer.ggml.eos_token_id": len(tokens) - 1,
        "general.finetune": "Instruct",
    }
    tiny_gguf(
        folder / "model.gguf", metadata=stated, tensors={"token_embd.weight": (len(tokens), 128)}
    )
    launch = Launch(folder, engine="llama.cpp")
    assert [found.code for found in launch.findings] == ["template-missing"]
    flags = ("--chat-template", launch.after_fix().call.get("chat_template"))
    with serving(command(folder, *flags), folder / "log") as client:
        chat = {"messages": [{"role": "user", "content": "Hi"}]}
        assert "Hi<|eot_id|>" in client.post("/apply-template", json=chat).json()["prompt"]


@pytest.mark.parametrize(("end", "codes"), [("<|im_end|>", []), ("<|done|>", ["turn-never-ends?"])])
def test_llama_cpp_stops_at_the_usual_turn_markers_by_itself(folder, end, codes):
    tokens = [*VOCAB, end]
    stated = {TOKENS: tokens, "tokenizer.chat_template": chatml().replace("<|im_end|>", end)}
    stated[TYPES] = types_of(tokens)
    tiny_gguf(
        folder / "model.gguf", metadata=stated, tensors={"token_embd.weight": (len(tokens), 128)}
    )
    launch = Launch(folder, engine="llama.cpp")
    assert launch.codes == codes
    flags = ("--override-kv", launch.after_fix().call.value("--override-kv")) if codes else ()
    with serving(command(folder, *flags), folder / "log") as client:
        forced = {"prompt": "a", "n_predict": 3, "logit_bias": [[len(VOCAB), 1000]]}
        assert client.post("/completion", json=forced).json()["stop_type"] == "eos"


def test_a_syntax_error_in_the_stored_template_needs_no_launch(folder):
    broken = chatml().replace("{% endfor %}", "")
    tiny_gguf(folder / "model.gguf", metadata={"tokenizer.chat_template": broken})
    launch = Launch(folder, engine="llama.cpp")
    assert [found.code for found in launch.findings if found.blocks_launch] == [
        "gguf-template-replaceable"
    ]
    assert refusal(command(folder), folder / "log")
    assert not refusal(command(folder, *launch.findings[0].fixes[0].changes[0].add), folder / "log")
