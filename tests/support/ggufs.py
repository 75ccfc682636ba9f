"""A tiny untrained Llama as GGUF, with any fault in it, and real llama-server's verdict."""

import subprocess
from contextlib import contextmanager
from pathlib import Path

import gguf
import httpx
import numpy as np

from tests.support.loopback import free_port, running, wait_until

LLAMA_SERVER = str(Path(__file__).parents[2] / ".engines/llama.cpp/bin/llama-server")
VOCAB = [*gguf.vocab.bytes_to_unicode().values(), "ab", "<|endoftext|>"]


def tiny_gguf(path, *, metadata=(), tensors=(), architecture="llama", head=32, per_part=0):
    """`metadata` and `tensors` (shapes) replace what is there; None removes. Returns the files."""
    hidden, kv, width = 4 * head, 2 * head, 96
    keys = {
        f"{architecture}.block_count": 2,
        f"{architecture}.context_length": 512,
        f"{architecture}.embedding_length": hidden,
        f"{architecture}.feed_forward_length": width,
        f"{architecture}.attention.head_count": 4,
        f"{architecture}.attention.head_count_kv": 2,
        f"{architecture}.attention.layer_norm_rms_epsilon": 1e-5,
        f"{architecture}.rope.dimension_count": head,
        "tokenizer.ggml.model": "gpt2",
        "tokenizer.ggml.pre": "smollm",
        "tokenizer.ggml.tokens": VOCAB,
        "tokenizer.ggml.merges": ["a b"],
        "tokenizer.ggml.eos_token_id": len(VOCAB) - 1,
    } | dict(metadata)
    layer = {
        **dict.fromkeys(("attn_norm", "ffn_norm"), (hidden,)),
        **dict.fromkeys(("attn_q", "attn_output"), (hidden, hidden)),
        **dict.fromkeys(("attn_k", "attn_v"), (kv, hidden)),
        **dict.fromkeys(("ffn_gate", "ffn_up"), (width, hidden)),
        "ffn_down": (hidden, width),
    }
    shapes = {"token_embd.weight": (len(VOCAB), hidden), "output_norm.weight": (hidden,)}
    shapes |= {f"blk.{n}.{name}.weight": shape for n in range(2) for name, shape in layer.items()}

    writer = gguf.GGUFWriter(path, architecture, split_max_tensors=per_part)
    for key, value in keys.items():
        if isinstance(value, np.int64):
            writer.add_int64(key, int(value))
        elif type(value) is int:
            writer.add_uint32(key, value)
        elif value is not None:
            writer.add_key_value(key, value, gguf.GGUFValueType.get_type(value))
    random = np.random.default_rng(0)
    for name, shape in (shapes | dict(tensors)).items():
        if shape is not None:
            writer.add_tensor(name, random.normal(0, 0.1, shape).astype(np.float32))
    files = writer.format_shard_names(Path(path))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return files


@contextmanager
def serving(argv, log):
    """A client of the server once it is ready, or None if it ended first."""
    port = free_port()
    command = [*argv, "--threads", "1", "--host", "127.0.0.1", "--port", port]
    with (
        Path(log).open("wb") as output,
        running(command, stdout=output, stderr=subprocess.STDOUT) as process,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=120, trust_env=False) as client,
    ):
        wait_until(lambda: process.poll() is not None or b"is listening" in Path(log).read_bytes())
        yield client if process.poll() is None else None


def refusal(argv, log):
    """What llama-server logs if it does not start, and "" if it does."""
    with serving(argv, log) as client:
        return "" if client else Path(log).read_text(errors="replace") or "nothing"


def dies_saying(argv, log, words):
    """It exits without flushing its log, so on a busy machine the last lines can be lost."""
    for _ in range(20):
        logged = refusal(argv, log)
        if not logged or words in logged:
            return bool(logged)
    return False
