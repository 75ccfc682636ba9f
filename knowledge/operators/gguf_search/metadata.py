"""The steps that answer an error of llama.cpp's about a file's metadata."""

import re
from collections.abc import Iterator

from load_doctor.knowledge.operators.gguf_search.attempt import Attempt, Step
from load_doctor.knowledge.operators.gguf_search.tensors import per_layer
from load_doctor.tools.domain.change import EditMetadata

_UNSCALED = ("", "default", "llama3")
"""Transformers' names for a RoPE that llama.cpp does not scale by its metadata."""


def corrected(attempt: Attempt, error: str) -> Iterator[Step]:
    model, stated = attempt.model, attempt.settings
    router = attempt.tensors.get("blk.0.ffn_gate_inp.weight")
    if absent := re.search(r"key not found in model: [\w-]+\.(\w*(?<!context)_length)$", error):
        sizes = {
            size for name, t in attempt.tensors.items() if "blk.0." in name for size in t.shape
        }
        yield from (
            Step(f"read {absent[1]} as {size}", {absent[1]: size}) for size in sorted(sizes)
        )
    elif wrong := re.search(r"key [\w-]+\.(\S+) has wrong array length; expected (\d+)", error):
        key, items = wrong[1], stated.get(wrong[1])
        if isinstance(items, list) and key.endswith("sections"):
            # A rotary section that a model does not use has no dimensions.
            yield Step(f"pad {key} with zeros", {key: items + [0] * (int(wrong[2]) - len(items))})
        elif measured := per_layer(attempt, key):
            yield measured
        elif isinstance(items, list) and len(set(items)) == 1:
            yield Step(f"read {key} as {items[0]} in each layer", {key: items[0]})
    elif "n_expert" in error:
        values = (
            {"expert_count": router.shape[0]}
            if router
            else {"expert_count": 0, "expert_used_count": 0}
        )
        yield Step(f"read expert_count as {values['expert_count']}", values)
    elif "ROPE_SCALING" in error and stated.get("rope.scaling.type") in _UNSCALED:
        if stated["rope.scaling.type"] != "llama3" or "rope_freqs.weight" in attempt.tensors:
            yield Step("read rope.scaling.type as none", {"rope.scaling.type": "none"})
    elif re.search(r"token_to_id\.size|out of array bounds for (scores|toktypes)", error):
        change = EditMetadata(file=model.file, tidy_vocabulary=True)
        yield Step("give each token its own text, a type and a score", change=change)
    elif "unknown tokenizer" in error and (kind := model.tokenizer_kind):
        change = EditMetadata(file=model.file, set={"tokenizer.ggml.model": kind})
        yield Step(f"call the tokenizer {kind}", change=change)
