"""The vocabulary of a GGUF file: padded, or taken from the original tokenizer.json."""

import json
import struct
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from load_doctor.tools.checkpoint.files import CheckpointFile
from load_doctor.tools.checkpoint.formats import gguf
from load_doctor.tools.checkpoint.formats.gguf_writer import extended, field, shortened
from load_doctor.tools.checkpoint.weights import WeightFile
from load_doctor.tools.domain.errors import DoctorError

TOKENS, TYPES = "tokenizer.ggml.tokens", "tokenizer.ggml.token_type"
MERGES, SCORES = "tokenizer.ggml.merges", "tokenizer.ggml.scores"
PLACEHOLDER = "[PAD"
MOST_ADDED = 16
"""Tokens without an embedding row that may be cut. More than that is another tokenizer."""
NORMAL, _CONTROL, _USER_DEFINED, UNUSED = 1, 3, 4, 5


class Bpe(NamedTuple):
    base: dict[int, str]
    added: dict[int, dict[str, Any]]
    merges: list[str]
    byte_level: bool

    @classmethod
    def of(cls, text: bytes, name: object) -> "Bpe":
        try:
            data = json.loads(text)
            model = data["model"]
            return cls(
                {number: token for token, number in model["vocab"].items()},
                {token["id"]: token for token in data["added_tokens"]},
                [pair if isinstance(pair, str) else " ".join(pair) for pair in model["merges"]],
                "ByteLevel" in json.dumps([data["pre_tokenizer"], data["decoder"]]),
            )
        except (ValueError, LookupError, TypeError, AttributeError):
            raise DoctorError(f"{name} is no BPE tokenizer") from None

    def fields(self, rows: int) -> dict[str, bytes]:
        """The whole vocabulary, for an embedding of so many rows."""
        base, added = self.base, self.added
        if not self.byte_level or not is_padding(rows, max([*base, *added], default=0) + 1):
            raise DoctorError(f"the tokenizer is no byte-level one for {rows} embedding rows")
        names = [
            added[n]["content"] if n in added else base.get(n, f"[PAD{n}]") for n in range(rows)
        ]
        kinds = dict.fromkeys(base, NORMAL)
        kinds |= {
            n: _CONTROL if token.get("special") else _USER_DEFINED for n, token in added.items()
        }
        return {
            "tokenizer.ggml.model": field("tokenizer.ggml.model", "gpt2"),
            TOKENS: field(TOKENS, names, "str"),
            TYPES: field(TYPES, [kinds.get(n, UNUSED) for n in range(rows)], "i32"),
            MERGES: field(MERGES, self.merges, "str"),
        }


def gguf_vocabulary(
    name: str, entry: CheckpointFile, header: WeightFile, path: Path
) -> dict[str, bytes]:
    """The encoded fields of a tokenizer.json. Raises unless the tokenizer is this model's."""
    bpe, stored = Bpe.of(path.read_bytes(), path), header.metadata.get(TOKENS)
    if not isinstance(stored, gguf.Array) or stored.type != "str":
        embedding = header.tensors.get("token_embd.weight")
        return bpe.fields(embedding.shape[0] if embedding else 0)
    tokens = dict(enumerate(gguf.strings(entry, TOKENS)))
    if not bpe.base or any(tokens.get(n) != t for n, t in bpe.base.items() if n not in bpe.added):
        raise DoctorError(f"{path} has other tokens than {name}")
    theirs = bpe.base | {number: token["content"] for number, token in bpe.added.items()}
    # A token that only the GGUF file has was added on purpose.
    if all(token == theirs.get(n) or token.startswith(PLACEHOLDER) for n, token in tokens.items()):
        with suppress(DoctorError):
            return bpe.fields(stored.length)
    return {MERGES: field(MERGES, bpe.merges, "str")}


def token_types(entry: CheckpointFile, count: int) -> list[int]:
    """llama.cpp takes every token for a normal one if the file has no types."""
    encoded = gguf.encoded_fields(entry).get(TYPES, b"")
    at = len(field(TYPES, [], "i32"))
    if len(encoded) != at + 4 * count:
        return [NORMAL] * count
    return list(struct.unpack_from(f"<{count}i", encoded, at))


def with_control(entry: CheckpointFile, header: WeightFile, ids: list[int]) -> dict[str, bytes]:
    stored = header.metadata.get(TOKENS)
    if not isinstance(stored, gguf.Array) or max(ids) >= stored.length:
        raise DoctorError(f"the vocabulary has no token {max(ids)}")
    kinds = token_types(entry, stored.length)
    for number in ids:
        kinds[number] = _CONTROL
    return {TYPES: field(TYPES, kinds, "i32")}


def tidied(entry: CheckpointFile, header: WeightFile) -> dict[str, bytes]:
    if not isinstance(header.metadata.get(TOKENS), gguf.Array):
        raise DoctorError("the file has no vocabulary")
    tokens, stored = gguf.strings(entry, TOKENS), gguf.encoded_fields(entry)
    first = {token: number for number, token in reversed(list(enumerate(tokens)))}
    fields = {}
    if len(first) < len(tokens):
        names = [t if first[t] == n else f"{PLACEHOLDER}{n}]" for n, t in enumerate(tokens)]
        fields[TOKENS] = field(TOKENS, names, "str")
    for key in stored.keys() & {TYPES, SCORES}:
        held = header.metadata[key]
        rest = tokens[held.length if isinstance(held, gguf.Array) else len(held) :]
        # Tokens are added at the end. The types of more than a few cannot be told from their text.
        if not is_padding(len(tokens), len(tokens) - len(rest)):
            raise DoctorError(f"{key} lacks {len(rest)} entries")
        kinds = [
            UNUSED if t.startswith(PLACEHOLDER) else _CONTROL if t[:1] in "<[" else NORMAL
            for t in rest
        ]
        fields[key] = extended(stored[key], kinds if key == TYPES else [-1000.0] * len(rest))
    return fields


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
    more |= {TYPES: [UNUSED] * len(numbers), SCORES: [-1000.0] * len(numbers)}
    return {key: extended(fields[key], items) for key, items in more.items() if key in fields}
