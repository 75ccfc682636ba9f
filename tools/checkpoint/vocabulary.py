"""The vocabulary of a GGUF file: padded, or taken from the original tokenizer.json."""

import json
from pathlib import Path

from load_doctor.tools.checkpoint.files import CheckpointFile
from load_doctor.tools.checkpoint.formats import gguf
from load_doctor.tools.checkpoint.formats.gguf_writer import extended, field, shortened
from load_doctor.tools.checkpoint.weights import WeightFile
from load_doctor.tools.domain.errors import DoctorError

TOKENS, TYPES = "tokenizer.ggml.tokens", "tokenizer.ggml.token_type"
MERGES, SCORES = "tokenizer.ggml.merges", "tokenizer.ggml.scores"
MOST_ADDED = 16
"""Tokens without an embedding row that may be cut. More than that is another tokenizer."""
_NORMAL, _CONTROL, _USER_DEFINED, _UNUSED = 1, 3, 4, 5


def gguf_vocabulary(
    name: str, entry: CheckpointFile, header: WeightFile, path: Path
) -> dict[str, bytes]:
    """The encoded fields that the file lacks. Raises unless the tokenizer is this model's."""
    try:
        data = json.loads(path.read_bytes())
        model, added = data["model"], {token["id"]: token for token in data["added_tokens"]}
        base = {number: token for token, number in model["vocab"].items()}
        merges = [pair if isinstance(pair, str) else " ".join(pair) for pair in model["merges"]]
        byte_level = "ByteLevel" in json.dumps([data["pre_tokenizer"], data["decoder"]])
    except (ValueError, LookupError, TypeError, AttributeError):
        raise DoctorError(f"{path} is no BPE tokenizer") from None
    fields = {} if MERGES in header.metadata else {MERGES: field(MERGES, merges, "str")}
    if isinstance(stored := header.metadata.get(TOKENS), gguf.Array) and stored.type == "str":
        tokens = dict(enumerate(gguf.strings(entry, TOKENS)))
        if not base or any(tokens.get(n) != token for n, token in base.items() if n not in added):
            raise DoctorError(f"{path} has other tokens than {name}")
        return fields
    embedding = header.tensors.get("token_embd.weight")
    rows, used = embedding.shape[0] if embedding else 0, max([*base, *added], default=0) + 1
    if not byte_level or not is_padding(rows, used):
        raise DoctorError(f"{path} is no byte-level tokenizer for the {rows} rows of {name}")
    names = [added[n]["content"] if n in added else base.get(n, f"[PAD{n}]") for n in range(rows)]
    kinds = dict.fromkeys(base, _NORMAL)
    kinds |= {n: _CONTROL if token.get("special") else _USER_DEFINED for n, token in added.items()}
    return fields | {
        "tokenizer.ggml.model": field("tokenizer.ggml.model", "gpt2"),
        TOKENS: field(TOKENS, names, "str"),
        TYPES: field(TYPES, [kinds.get(n, _UNUSED) for n in range(rows)], "i32"),
    }


def is_padding(rows: int, tokens: int) -> bool:
    """Whether the rows beyond the tokens can be those that round an embedding up."""
    return 0 <= rows - tokens <= max(512, rows // 100)


def resized(entry: CheckpointFile, header: WeightFile, size: int) -> dict[str, bytes]:
    """The vocabulary's arrays, cut at `size` or padded with unused tokens up to it."""
    stored, fields = header.metadata.get(TOKENS), gguf.encoded_fields(entry)
    if isinstance(stored, gguf.Array) and 0 < stored.length - size <= MOST_ADDED:
        return {
            key: shortened(fields[key], size) for key in (TOKENS, TYPES, SCORES) if key in fields
        }
    if not isinstance(stored, gguf.Array) or not is_padding(size, stored.length):
        raise DoctorError(f"the vocabulary cannot be padded to {size} tokens")
    numbers = range(stored.length, size)
    more: dict[str, list[object]] = {TOKENS: [f"[PAD{n}]" for n in numbers]}
    more |= {TYPES: [_UNUSED] * len(numbers), SCORES: [-1000.0] * len(numbers)}
    return {key: extended(fields[key], items) for key, items in more.items() if key in fields}
