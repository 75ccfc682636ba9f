"""Undoes a converter's mistakes that leave every name and shape right, and the output nonsense."""

from collections import defaultdict
from collections.abc import Iterator

from load_doctor.knowledge.models.gguf_model import GgufModel
from load_doctor.knowledge.models.tensor_names import LAYER, parse, roles_of
from load_doctor.knowledge.operators import operator
from load_doctor.knowledge.operators.tensors import edit_tensors
from load_doctor.tools.checkpoint.weights import FLOATS
from load_doctor.tools.domain.change import MapTensors, Recipe
from load_doctor.tools.domain.findings import Fix
from load_doctor.tools.facts import Facts

Rows = dict[str, int]
"""Patterns of tensors, each with its number of rows."""
Steps = list[list[Recipe]]


@operator
def reorder_tensors(facts: Facts) -> list[Fix]:
    """Try another order of the rotary rows, or of the parts of a fused matrix."""
    model, roles = GgufModel.of(facts), defaultdict[str, Rows](dict)
    for text, tensor in facts.checkpoint.tensors.items():
        name = parse(text)
        if LAYER in name.module and name.expert is None and name.kind in ("weight", "bias"):
            for role in roles_of(name.module) if len(tensor.shape) in (1, 2) else ():
                roles[role][name.pattern] = (
                    tensor.shape[0] if model or tensor.dtype in FLOATS else -1
                )
    size = model.head_size("key") if model else facts.shape.head_dim
    options = [*_rotary(roles, size, gguf=bool(model)), *([] if model else _fused(facts, roles))]
    return [
        edit_tensors(
            facts,
            f"{summary}; no value changes, and the relaunch tells whether that is right",
            [MapTensors(recipes=recipes) for recipes in steps],
            "tradeoff",
        )
        for summary, steps in options
    ]


def _rotary(roles: dict[str, Rows], size: int, *, gguf: bool) -> Iterator[tuple[str, Steps]]:
    rotated = roles["q"] | roles["k"] | roles["q_norm"] | roles["k_norm"]
    if not roles["q"] or not 1 < size <= 4096 or any(rows % size for rows in rotated.values()):
        return
    # A converter that forgets to permute leaves the order of the format that it started from.
    for order in ("pairs", "halves") if gguf else ("halves", "pairs"):
        recipes = [Recipe(read=[n], write=[n], rotary=order, head_size=size) for n in rotated]
        yield f"Put the rotary rows of q and k in {order}", [recipes]


def _fused(facts: Facts, roles: dict[str, Rows]) -> Iterator[tuple[str, Steps]]:
    shape = facts.shape
    total = (shape.heads + 2 * shape.kv_heads) * shape.head_dim
    if shape.kv_heads > 1 and set(roles["qkv"].values()) == {total}:
        sizes, parts = (
            [shape.heads, shape.kv_heads, shape.kv_heads],
            {n: [n + p for p in "qkv"] for n in roles["qkv"]},
        )
        for stored, wanted, how in (
            (shape.kv_heads, 1, "one after the other"),
            (1, shape.kv_heads, "by head"),
        ):
            apart = [
                Recipe(read=[n], write=p, sizes=sizes, groups=stored) for n, p in parts.items()
            ]
            joined = [Recipe(read=p, write=[n], groups=wanted) for n, p in parts.items()]
            yield f"Order the fused q, k and v {how}", [apart, joined]
    if shape.intermediate and set(roles["gate_up"].values()) == {2 * shape.intermediate}:
        parts = {name: [f"{name}.gate", f"{name}.up"] for name in roles["gate_up"]}
        apart = [Recipe(read=[name], write=halves) for name, halves in parts.items()]
        joined = [Recipe(read=halves[::-1], write=[name]) for name, halves in parts.items()]
        yield "Swap the gate and up halves", [apart, joined]
