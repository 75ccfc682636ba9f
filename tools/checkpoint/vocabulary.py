"""The vocabulary of a GGUF file, taken from the tokenizer.json that it was converted from."""

import json
from pathlib import Path

from load_doctor.tools.checkpoint.files import CheckpointFile
from load_doctor.tools.checkpoint.formats import gguf
from load_doctor.tools.checkpoint.formats.gguf_writer import field
from load_doctor.tools.checkpoint.weights import WeightFile
from load_doctor.tools.domain.errors import DoctorError

TOKENS, TYPES, MERGES = (f"tokenizer.ggml.{key}" for key in ("tokens", "token_type", "merges"))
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
    # Embeddings are padded to a round number of rows.
    if not byte_level or not 0 <= rows - used <= max(512, rows // 100):
        raise DoctorError(f"{path} is no byte-level tokenizer for the {rows} rows of {name}")
    names = [added[n]["content"] if n in added else base.get(n, f"[PAD{n}]") for n in range(rows)]
    kinds = dict.fromkeys(base, _NORMAL)
    kinds |= {n: _CONTROL if token.get("special") else _USER_DEFINED for n, token in added.items()}
    return fields | {
        "tokenizer.ggml.model": field("tokenizer.ggml.model", "gpt2"),
        TOKENS: field(TOKENS, names, "str"),
        TYPES: field(TYPES, [kinds.get(n, _UNUSED) for n in range(rows)], "i32"),
    }
