"""Builders and editors for the checkpoints that the cases start from."""

import json
import os
import shutil
import struct
from pathlib import Path

import numpy as np

MODEL = Path("model")
WEIGHTS = MODEL / "model.safetensors"
CONFIG = MODEL / "config.json"
GGUF = MODEL / "model.gguf"
TOKENIZER_FILES = ("tokenizer.json", "tokenizer_config.json", "special_tokens_map.json")
VOCAB, HIDDEN, INNER, HEAD, LAYERS = 49152, 128, 256, 64, 2


def smollm(name):
    return Path(os.environ["SMOLLM"]) / name


def copy_from_smollm(*names):
    for name in names:
        (MODEL / name).unlink(missing_ok=True)
        shutil.copyfile(smollm(name), MODEL / name)


def read_json(path):
    return json.loads(Path(path).read_text(encoding="utf-8"))


def write_json(path, value):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    path.write_text(json.dumps(value, indent=2) + "\n", encoding="utf-8")


def edit_config(**changes):
    write_json(CONFIG, read_json(CONFIG) | changes)


# Safetensors. NumPy has no bfloat16, so an array of uint16 stands for its bits.


def to_bf16(array):
    return (np.asarray(array, np.float32).view(np.uint32) >> 16).astype(np.uint16)


def from_bf16(bits):
    return (bits.astype(np.uint32) << 16).view(np.float32)


def load(path=WEIGHTS):
    """Map the tensors of a bfloat16 file; they stay readable after it is unlinked."""
    raw = np.memmap(path, np.uint8, "r")
    start = 8 + struct.unpack("<Q", raw[:8].tobytes())[0]
    header = json.loads(raw[8:start].tobytes())
    header.pop("__metadata__", None)
    tensors = {}
    for name, entry in header.items():
        low, high = entry["data_offsets"]
        tensors[name] = raw[start + low : start + high].view(np.uint16).reshape(entry["shape"])
    return tensors


def save(tensors, path=WEIGHTS):
    header, offset = {"__metadata__": {"format": "pt"}}, 0
    for name, array in tensors.items():
        header[name] = {
            "dtype": {"uint16": "BF16", "float32": "F32"}[array.dtype.name],
            "shape": list(array.shape),
            "data_offsets": [offset, offset + array.nbytes],
        }
        offset += array.nbytes
    text = json.dumps(header).encode()
    text += b" " * (-len(text) % 8)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    with path.open("wb") as out:
        out.write(struct.pack("<Q", len(text)) + text)
        for array in tensors.values():
            out.write(array.tobytes())


def noise(rng, *shape):
    """Multiples of 1/256, so that small sums of them are exact in 16 bits."""
    return rng.integers(-48, 49, shape, dtype=np.int8).astype(np.float32) / 256


def tiny_hf(family, seed, vocab=VOCAB, **extra):
    """Write a two-layer Qwen2, Qwen3, Mistral, Granite or Phi3 with SmolLM2's tokenizer."""
    rng = np.random.default_rng(seed)
    ones = np.ones(HIDDEN, np.float32)
    tensors = {"model.embed_tokens.weight": noise(rng, vocab, HIDDEN)}
    shapes = {"self_attn.o_proj": (HIDDEN, HIDDEN), "mlp.down_proj": (HIDDEN, INNER)}
    if family == "Phi3":
        shapes["self_attn.qkv_proj"] = (HIDDEN + 2 * HEAD, HIDDEN)
        shapes["mlp.gate_up_proj"] = (2 * INNER, HIDDEN)
    else:
        for part, rows in (("q", HIDDEN), ("k", HEAD), ("v", HEAD)):
            shapes[f"self_attn.{part}_proj"] = (rows, HIDDEN)
        shapes["mlp.gate_proj"] = shapes["mlp.up_proj"] = (INNER, HIDDEN)
    for layer in range(LAYERS):
        at = f"model.layers.{layer}"
        tensors[f"{at}.input_layernorm.weight"] = ones
        tensors[f"{at}.post_attention_layernorm.weight"] = ones
        for name, shape in shapes.items():
            tensors[f"{at}.{name}.weight"] = noise(rng, *shape)
        if family == "Qwen2":
            for part, rows in (("q", HIDDEN), ("k", HEAD), ("v", HEAD)):
                tensors[f"{at}.self_attn.{part}_proj.bias"] = noise(rng, rows)
        if family == "Qwen3":
            for part in "qk":
                tensors[f"{at}.self_attn.{part}_norm.weight"] = ones[:HEAD]
    tensors["model.norm.weight"] = ones
    tensors["lm_head.weight"] = noise(rng, vocab, HIDDEN)
    save({name: to_bf16(array) for name, array in tensors.items()})
    config = {
        "architectures": [f"{family}ForCausalLM"],
        "model_type": family.lower(),
        "vocab_size": vocab,
        "hidden_size": HIDDEN,
        "intermediate_size": INNER,
        "num_hidden_layers": LAYERS,
        "num_attention_heads": HIDDEN // HEAD,
        "num_key_value_heads": 1,
        "head_dim": HEAD,
        "hidden_act": "silu",
        "max_position_embeddings": 4096,
        "rms_norm_eps": 1e-5,
        "rope_theta": 10000.0,
        "sliding_window": None,
        "tie_word_embeddings": False,
        "bos_token_id": 1,
        "eos_token_id": 2,
        "pad_token_id": 2,
        "torch_dtype": "bfloat16",
    }
    write_json(CONFIG, config | extra)
    copy_from_smollm(*TOKENIZER_FILES)


# Adapters.


def adapter_config(rank, alpha, base="HuggingFaceTB/SmolLM2-135M-Instruct"):
    return {
        "peft_type": "LORA",
        "task_type": "CAUSAL_LM",
        "base_model_name_or_path": base,
        "r": rank,
        "lora_alpha": alpha,
        "lora_dropout": 0.0,
        "bias": "none",
        "target_modules": ["q_proj", "v_proj"],
    }


def smollm_lora(rank, seed):
    """Low-rank pairs for SmolLM2, by layer and by projection (q or v)."""
    rng = np.random.default_rng(seed)
    return {
        (layer, part): (noise(rng, rank, 576) / 2, noise(rng, rows, rank) / 4)
        for layer in range(30)
        for part, rows in (("q", 576), ("v", 192))
    }


def write_peft(folder, pairs, rank, alpha):
    tensors = {}
    for (layer, part), (down, up) in pairs.items():
        at = f"base_model.model.model.layers.{layer}.self_attn.{part}_proj"
        tensors[f"{at}.lora_A.weight"] = down
        tensors[f"{at}.lora_B.weight"] = up
    save(tensors, Path(folder) / "adapter_model.safetensors")
    write_json(Path(folder) / "adapter_config.json", adapter_config(rank, alpha))


def write_gguf_lora(path, pairs, alpha):
    tensors = {}
    for (layer, part), (down, up) in pairs.items():
        if part == "q":  # llama.cpp interleaves the two rotary halves of each head
            up = up.reshape(-1, 2, HEAD // 2, up.shape[1]).swapaxes(1, 2).reshape(up.shape)
        tensors[f"blk.{layer}.attn_{part}.weight.lora_a"] = down
        tensors[f"blk.{layer}.attn_{part}.weight.lora_b"] = up
    fields = {
        "general.architecture": "llama",
        "general.type": "adapter",
        "adapter.type": "lora",
        "adapter.lora.alpha": float(alpha),
    }
    write_gguf(path, fields, tensors)


# GGUF.


def write_gguf(path, fields, tensors):
    """Write F16 and F32 tensors; a field's type follows from its Python value."""
    import gguf

    path = Path(path)
    path.unlink(missing_ok=True)
    writer = gguf.GGUFWriter(path, fields["general.architecture"])
    adders = {
        str: writer.add_string,
        bool: writer.add_bool,
        int: writer.add_uint32,
        float: writer.add_float32,
        list: writer.add_array,
        np.uint16: writer.add_uint16,
        np.int32: writer.add_int32,
    }
    for key, value in fields.items():
        if key != "general.architecture":
            adders[type(value)](key, value)
    for name, array in tensors.items():
        writer.add_tensor(name, np.ascontiguousarray(array))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def edit_gguf_field(key, text=None):
    """Drop one field of the model's GGUF, or set it to a string; the rest is kept as it is."""
    sizes = {0: 1, 1: 1, 2: 2, 3: 2, 4: 4, 5: 4, 6: 4, 7: 1, 10: 8, 11: 8, 12: 8}
    with GGUF.open("rb") as source:

        def number(code):
            return struct.unpack(code, source.read(struct.calcsize(code)))[0]

        def skip(kind):
            if kind == 8:
                source.read(number("<Q"))
            elif kind == 9:
                inner = number("<I")
                for _ in range(number("<Q")):
                    skip(inner)
            else:
                source.read(sizes[kind])

        source.seek(8)
        tensor_count, field_count = number("<Q"), number("<Q")
        spans = {}
        for _ in range(field_count):
            start = source.tell()
            name = source.read(number("<Q")).decode()
            skip(number("<I"))
            spans[name] = (start, source.tell())
        for _ in range(tensor_count):
            skip(8)
            source.read(8 * number("<I") + 12)
        end = source.tell()
        source.seek(0)
        head = bytearray(source.read(end))
        source.read(-end % 32)
        low, high = spans[key]
        if text is None:
            del head[low:high]
            head[16:24] = struct.pack("<Q", field_count - 1)
        else:
            value = text.encode()
            head[low + 8 + len(key) : high] = struct.pack("<IQ", 8, len(value)) + value
        GGUF.unlink()
        with GGUF.open("wb") as out:
            out.write(head + bytes(-len(head) % 32))
            shutil.copyfileobj(source, out)


def gguf_tokenizer():
    tokenizer = read_json(smollm("tokenizer.json"))
    vocab = tokenizer["model"]["vocab"]
    special = {token["id"] for token in tokenizer["added_tokens"]}
    merges = [m if isinstance(m, str) else " ".join(m) for m in tokenizer["model"]["merges"]]
    return {
        "tokenizer.ggml.model": "gpt2",
        "tokenizer.ggml.pre": "smollm",
        "tokenizer.ggml.tokens": sorted(vocab, key=vocab.get),
        "tokenizer.ggml.token_type": [3 if i in special else 1 for i in range(len(vocab))],
        "tokenizer.ggml.merges": merges,
        "tokenizer.ggml.bos_token_id": 1,
        "tokenizer.ggml.eos_token_id": 2,
        "tokenizer.ggml.add_bos_token": False,
        "tokenizer.chat_template": read_json(smollm("tokenizer_config.json"))["chat_template"],
    }


def tiny_gguf(arch, seed, experts=0):
    """Fields and tensors of a tiny llama, qwen2, qwen3, phi3 or gemma3."""
    rng = np.random.default_rng(seed)
    layers = 6 if arch == "gemma3" else LAYERS  # Gemma 3's first global layer is its sixth
    ones = np.ones(HIDDEN, np.float32)

    def matrix(*shape):
        return noise(rng, *shape).astype(np.float16)

    fields = {
        "general.architecture": arch,
        "general.file_type": 1,
        f"{arch}.block_count": layers,
        f"{arch}.context_length": 4096,
        f"{arch}.embedding_length": HIDDEN,
        f"{arch}.feed_forward_length": INNER,
        f"{arch}.attention.head_count": HIDDEN // HEAD,
        f"{arch}.attention.head_count_kv": 1,
        f"{arch}.attention.key_length": HEAD,
        f"{arch}.attention.value_length": HEAD,
        f"{arch}.attention.layer_norm_rms_epsilon": 1e-6,
        f"{arch}.rope.freq_base": 1e6,
    }
    if arch == "gemma3":
        fields["gemma3.attention.sliding_window"] = 512
    if experts:
        fields |= {f"{arch}.expert_count": experts, f"{arch}.expert_used_count": 2}
    tensors = {"token_embd.weight": matrix(VOCAB, HIDDEN)}
    for layer in range(layers):
        block = {"attn_norm": ones, "ffn_norm": ones, "attn_output": matrix(HIDDEN, HIDDEN)}
        if arch == "phi3":
            block["attn_qkv"] = matrix(HIDDEN + 2 * HEAD, HIDDEN)
        else:
            for part, rows in (("q", HIDDEN), ("k", HEAD), ("v", HEAD)):
                block[f"attn_{part}"] = matrix(rows, HIDDEN)
                if arch == "qwen2":
                    tensors[f"blk.{layer}.attn_{part}.bias"] = noise(rng, rows)
        if arch in ("qwen3", "gemma3"):
            block["attn_q_norm"] = block["attn_k_norm"] = ones[:HEAD]
        if arch == "gemma3":
            block["post_attention_norm"] = block["post_ffw_norm"] = ones
        if experts:
            block["ffn_gate_inp"] = noise(rng, experts, HIDDEN)
            block["ffn_gate_exps"] = matrix(experts, INNER, HIDDEN)
            block["ffn_up_exps"] = matrix(experts, INNER, HIDDEN)
            block["ffn_down_exps"] = matrix(experts, HIDDEN, INNER)
        else:
            block["ffn_down"] = matrix(HIDDEN, INNER)
            block["ffn_up"] = matrix(2 * INNER if arch == "phi3" else INNER, HIDDEN)
            if arch != "phi3":
                block["ffn_gate"] = matrix(INNER, HIDDEN)
        tensors |= {f"blk.{layer}.{name}.weight": array for name, array in block.items()}
    tensors["output_norm.weight"] = ones
    fields |= gguf_tokenizer()
    head = matrix(VOCAB, HIDDEN)
    # The server fails a request whose text is broken UTF-8, so only plain words may win.
    words = [token.removeprefix("\u0120") for token in fields["tokenizer.ggml.tokens"]]
    head[[not (word.isascii() and word.isalpha()) for word in words]] = 0
    tensors["output.weight"] = head
    return fields, tensors
