"""Reconcile for GGUF: corrects the metadata and the tensor types that llama.cpp fails on."""

import difflib
from contextlib import suppress
from math import isclose
from typing import Any

from load_doctor.knowledge.models.conversion import Original
from load_doctor.knowledge.models.gguf_model import GgufModel
from load_doctor.knowledge.models.tensor_names import parse
from load_doctor.knowledge.operators import operator
from load_doctor.knowledge.operators.files import edit_files
from load_doctor.knowledge.operators.gguf import set_gguf_metadata
from load_doctor.tools import units
from load_doctor.tools.checkpoint.formats.gguf import Array
from load_doctor.tools.checkpoint.vocabulary import MOST_ADDED, TOKENS, is_padding
from load_doctor.tools.domain.change import EditMetadata, MapTensors, Recipe
from load_doctor.tools.domain.findings import Fix
from load_doctor.tools.facts import Facts

_ALWAYS_SMALL_EPSILON = ("qwen2", "qwen3", "gemma")


@operator
def restore_gguf_key(facts: Facts, key: str) -> list[Fix]:
    """Give a missing GGUF key the value of a misspelt twin, or of the original config.json."""
    if not (model := GgufModel.of(facts)):
        return []
    ending = key.partition(".")[2]
    own = {k: v for k, v in model.metadata.items() if k != key and not isinstance(v, Array)}
    twins = [
        k for k in own if k.partition(".")[2] == ending and not k.startswith(("clip.", "general."))
    ]
    # Valid keys differ by as little as `_kv`, so only a stray letter or separator counts.
    twins += difflib.get_close_matches(key, own, 1, 0.97)
    if twins or (value := original_value(model, key)) is not None:
        return set_gguf_metadata(facts, {key: own[twins[0]] if twins else value})
    if ending.endswith("rms_epsilon") and model.architecture.startswith(_ALWAYS_SMALL_EPSILON):
        summary = f"Assume that {key} is 1e-6, as in the published {model.architecture} models"
        usual = set_gguf_metadata(facts, {key: 1e-6})
        return [fix.model_copy(update={"safety": "tradeoff", "summary": summary}) for fix in usual]
    return []


def original_value(model: GgufModel, key: str) -> int | float | str | None:
    if (original := Original.beside(model)) is None:
        return None
    if key.startswith("tokenizer."):
        return original.token_settings.get(key)
    return original.settings.get(key.partition(".")[2])


@operator
def retype_gguf_key(facts: Facts, key: str, wanted: str) -> list[Fix]:
    """Store a GGUF value with the type that llama.cpp wants, such as u32, f32, bool or str."""
    model = GgufModel.of(facts)
    stored: Any = model.metadata.get(key) if model else None
    stored = stored[0] if isinstance(stored, list) and len(set(stored)) == 1 else stored
    with suppress(TypeError, ValueError, OverflowError, KeyError):
        if wanted == "bool":
            return set_gguf_metadata(
                facts,
                {key: {"true": True, "1": True, "false": False, "0": False}[str(stored).lower()]},
            )
        if wanted.startswith("f"):
            return set_gguf_metadata(facts, {key: float(stored)})
        if (
            wanted.startswith(("u", "i"))
            and float(stored).is_integer()
            and 0 <= float(stored) < 1 << 32
        ):
            return set_gguf_metadata(facts, {key: int(float(stored))})
    return []


@operator
def pad_gguf_vocabulary(facts: Facts) -> list[Fix]:
    """Add unused tokens until there is one for each row of a padded embedding."""
    model, embedding = GgufModel.of(facts), facts.checkpoint.tensors.get("token_embd.weight")
    tokens = model.metadata.get(TOKENS) if model else None
    if not model or not embedding or not isinstance(tokens, Array):
        return []
    rows, head = embedding.shape[0], model.tensors.get("output.weight", embedding)
    if (
        rows == tokens.length
        or head.shape != embedding.shape
        or not is_padding(rows, tokens.length)
    ):
        return []
    summary = (
        f"Add {rows - tokens.length} unused tokens; if those rows were real tokens, they stay lost"
    )
    return [edit_files(summary, [EditMetadata(file=model.file, vocabulary_size=rows)], "tradeoff")]


@operator
def cut_gguf_vocabulary(facts: Facts) -> list[Fix]:
    """Remove added tokens that have no embedding row, if the model's own format uses none."""
    model, embedding = GgufModel.of(facts), facts.checkpoint.tensors.get("token_embd.weight")
    if not model or not embedding:
        return []
    rows, template = embedding.shape[0], str(model.metadata.get("tokenizer.chat_template", ""))
    extra = [token for token, at in facts.companions.tokenizer.vocabulary.items() if at >= rows]
    ids = {key: at for key, at in model.metadata.items() if key.endswith("_token_id")}
    roles = [key for key, at in ids.items() if isinstance(at, int) and at >= rows]
    needed = any("padding" not in role for role in roles) or any(t in template for t in extra)
    # A token without brackets may be the result of a merge, which ordinary text would need.
    if needed or not 0 < len(extra) <= MOST_ADDED or not all(t[0] in "<[" for t in extra):
        return []
    summary = f"Remove {units.some(extra)}, for which the model has no weights"
    change = EditMetadata(file=model.file, remove=roles, vocabulary_size=rows)
    return [edit_files(summary, [change], "tradeoff")]


@operator
def widen_gguf_vectors(facts: Facts) -> list[Fix]:
    """Cast a GGUF file's norms and biases to F32, the only type that ggml computes them in."""
    tensors = facts.checkpoint.tensors if GgufModel.of(facts) else {}
    narrow = (n for n, t in tensors.items() if len(t.shape) == 1 and t.dtype in ("F16", "BF16"))
    recipes = [
        Recipe(read=[p], write=[p], dtype="F32")
        for p in dict.fromkeys(parse(n).pattern for n in narrow)
    ]
    return (
        [edit_files("Cast them to F32; no value changes", [MapTensors(recipes=recipes)])]
        if recipes
        else []
    )


@operator
def restore_gguf_settings(facts: Facts) -> list[Fix]:
    """Give a GGUF file every setting of the config.json beside it in which it differs."""
    model = GgufModel.of(facts)
    if not model or not (original := Original.beside(model)):
        return []
    wanted = {model.key(name): value for name, value in original.settings.items()}
    stated = {key: model.metadata[key] for key in wanted if key in model.metadata}
    values = {key: wanted[key] for key, value in stated.items() if differs(value, wanted[key])}
    return [
        fix.model_copy(update={"safety": "tradeoff"})
        for fix in set_gguf_metadata(facts, dict(values))
    ]


def differs(stated: object, original: object) -> bool:
    if isinstance(stated, int | float) and isinstance(original, float):
        return not isclose(stated, original, rel_tol=1e-3)
    return not isinstance(stated, list | Array) and stated != original


@operator
def mark_control_tokens(facts: Facts, ids: list[int]) -> list[Fix]:
    """Mark tokens of a GGUF vocabulary as special, so that a prompt's markers are not split."""
    model = GgufModel.of(facts)
    changes = [EditMetadata(file=model.file, control_tokens=ids)] if model and ids else []
    return [edit_files("Mark them as control tokens in a copy", changes)] if changes else []
