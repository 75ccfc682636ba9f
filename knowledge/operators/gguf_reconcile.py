"""Reconcile for GGUF: corrects the metadata and the tensor types that llama.cpp fails on."""

import difflib
import re
from contextlib import suppress
from typing import Any

from load_doctor.knowledge.models.gguf_model import GgufModel
from load_doctor.knowledge.models.tensor_names import parse
from load_doctor.knowledge.operators import operator
from load_doctor.knowledge.operators.files import edit_files
from load_doctor.knowledge.operators.gguf import set_gguf_metadata
from load_doctor.tools import units
from load_doctor.tools.checkpoint.formats.gguf import Array
from load_doctor.tools.checkpoint.shape import Shape
from load_doctor.tools.checkpoint.vocabulary import MOST_ADDED, TOKENS, is_padding
from load_doctor.tools.domain.change import EditMetadata, MapTensors, Recipe
from load_doctor.tools.domain.findings import Fix
from load_doctor.tools.facts import Facts

_CONFIG_KEYS = {
    "context_length": "max_position_embeddings",
    "attention.layer_norm_rms_epsilon": "rms_norm_eps",
    "attention.layer_norm_epsilon": "layer_norm_epsilon",
    "attention.sliding_window": "sliding_window",
    "rope.freq_base": "rope_theta",
    "expert_used_count": "num_experts_per_tok",
    "expert_feed_forward_length": "moe_intermediate_size",
}
_FRACTION = re.compile(r"epsilon|freq_base")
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


def original_value(model: GgufModel, key: str) -> int | float | None:
    """From a config.json beside the file, if it describes a model of the same dimensions."""
    shape = Shape.of(model.facts.checkpoint.unchanged.document("config.json").data)
    stated = [model.number(n) for n in ("block_count", "embedding_length", "attention.head_count")]
    if not shape.layers or stated != [shape.layers, shape.hidden, shape.heads]:
        return None
    config = {**(shape.config.get("rope_parameters") or {}), **shape.config}
    value = config.get(_CONFIG_KEYS.get(key.partition(".")[2], ""))
    if not isinstance(value, int | float):
        return None
    return float(value) if _FRACTION.search(key) else value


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
        if wanted.startswith(("u", "i")) and float(stored).is_integer():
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
    """Give a GGUF file the RoPE base and the epsilon of the config.json beside it."""
    if not (model := GgufModel.of(facts)):
        return []
    values: dict[str, Any] = {}
    for key in map(model.key, filter(_FRACTION.search, _CONFIG_KEYS)):
        stated, original = model.metadata.get(key, 0), original_value(model, key)
        if original and isinstance(stated, int | float) and abs(stated / original - 1) > 1e-3:
            values[key] = original
    return [
        fix.model_copy(update={"safety": "tradeoff"}) for fix in set_gguf_metadata(facts, values)
    ]
