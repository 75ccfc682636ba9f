"""Converts a Transformers checkpoint of a plain architecture for llama.cpp."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from load_doctor.knowledge.models.conversion import PRE, Original, gguf_recipe
from load_doctor.knowledge.models.leftovers import is_leftover
from load_doctor.knowledge.models.tensor_names import parse
from load_doctor.knowledge.operators import operator
from load_doctor.knowledge.operators.files import edit_files
from load_doctor.tools.checkpoint.weights import FLOATS
from load_doctor.tools.domain.change import Change, LinkFile, ModelToGguf, Recipe
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.domain.findings import Fix
from load_doctor.tools.facts import Facts
from load_doctor.tools.tokenizer.stored import FILE

_ARCHITECTURES = {
    "LlamaForCausalLM": "llama",
    "MistralForCausalLM": "llama",
    "Qwen2ForCausalLM": "qwen2",
    "Qwen3ForCausalLM": "qwen3",
    "GraniteForCausalLM": "granite",
}
"""Those for which the conversion only renames and permutes."""


@operator
def convert_to_gguf(facts: Facts) -> list[Fix]:
    """Write an unquantized GGUF file from the Llama, Mistral, Qwen or Granite folder given."""
    stored = facts.checkpoint.unchanged
    folder = replace(stored, source=replace(stored.source, file=None))
    # A folder may hold several saves, and only the one that the command names is the model.
    if stored.source.file not in (None, *folder.loaded):
        return []
    with suppress(DoctorError):
        change = _conversion(Original(folder))
        paths = {name: folder.files[name].path for name in (*change.files, FILE)}
        links = [LinkFile(file=name, source=str(path)) for name, path in paths.items() if path]
        changes: list[Change] = [*links, change]
        facts.checkpoint.after(changes)
        return [edit_files("Convert a copy to GGUF, without quantizing it", changes)]
    return []


def _conversion(original: Original) -> ModelToGguf:
    folder, shape = original.files, original.shape
    architecture = _ARCHITECTURES.get(str((folder.config.get("architectures") or [""])[0]))
    plain = all(tensor.dtype in FLOATS for tensor in folder.tensors.values())
    if not architecture or not folder.complete or not plain or PRE not in original.token_settings:
        raise DoctorError("it takes llama.cpp's own converter")
    if original.rope_type not in ("default", "linear", "yarn", "llama3"):
        raise DoctorError(f"the RoPE type {original.rope_type} takes llama.cpp's own converter")
    recipes = []
    for pattern, rank in {
        parse(n).pattern: len(t.shape) for n, t in folder.tensors.items()
    }.items():
        if is_leftover(pattern):
            recipes.append(Recipe(read=[pattern]))
        else:
            recipe = gguf_recipe(architecture, pattern, shape.head_dim)
            recipes.append(recipe.model_copy(update={"dtype": "F32" if rank == 1 else None}))
    settings = original.settings | {"rope.dimension_count": shape.head_dim}
    settings.pop("attention.sliding_window", None)
    metadata: dict[str, Any] = {"general.architecture": architecture, **original.token_settings}
    metadata |= {f"{architecture}.{key}": value for key, value in settings.items()}
    vectors = {}
    if original.rope_type == "llama3":
        base = float(settings.get("rope.freq_base", 10_000))
        vectors["rope_freqs.weight"] = _llama3_factors(original.rope, base, shape.head_dim)
    return ModelToGguf(files=folder.loaded, recipes=recipes, metadata=metadata, vectors=vectors)


def _llama3_factors(rope: Mapping[str, Any], base: float, head_size: int) -> list[float]:
    """By how much each rotary frequency is slowed: not at all if fast, and fully if slow."""
    try:
        low, high, factor = rope["low_freq_factor"], rope["high_freq_factor"], rope["factor"]
        trained = rope["original_max_position_embeddings"]
        turns = (trained / (2 * math.pi * base ** (n / head_size)) for n in range(0, head_size, 2))
        shares = [min(1, max(0, (count - low) / (high - low))) for count in turns]
        return [1 / ((1 - share) / factor + share) for share in shares]
    except (KeyError, TypeError, ZeroDivisionError):
        raise DoctorError("the config's Llama 3 RoPE settings are incomplete") from None
