"""Config values that would explain misshapen, missing or unexpected tensors."""

from collections.abc import Iterator
from typing import Any

from load_doctor.knowledge.models.tensor_names import Name, block_of, parse, roles_of
from load_doctor.knowledge.operators.config_guesses import Guess, flattened, resized
from load_doctor.tools.checkpoint.shape import KEYS
from load_doctor.tools.checkpoint.weights import FLOATS
from load_doctor.tools.facts import Facts

_NOT_A_SIZE = ("token_id", "token_index", "layers", "_layer", "per_tok")
_BIAS_KEYS = ("attention_bias", "mlp_bias", "use_bias", "qkv_bias")
_SKIP_LISTS = {
    "compressed-tensors": "ignore",
    "fp8": "ignored_layers",
    "bitsandbytes": "llm_int8_skip_modules",
    "modelopt": "exclude_modules",
}
_UNPROVEN = "the relaunch tells whether the model was trained that way"


def from_tensors(facts: Facts) -> Iterator[Guess]:
    yield from _sizes(facts)
    yield from _layers(facts)
    yield from _switches(facts)
    yield from _unquantized(facts)


def _differences(facts: Facts) -> Iterator[tuple[tuple[int, int], Name]]:
    """Each stored length with the wanted one, and a tensor that shows them."""
    for name, wanted in facts.rehearsal.misshapen.items():
        stored = facts.checkpoint.tensors[name].shape
        if len(stored) == len(wanted) and stored[::-1] != wanted:
            pairs = zip(stored, wanted, strict=True)
            yield from ((pair, parse(name)) for pair in pairs if pair[0] != pair[1] and all(pair))


def _sizes(facts: Facts) -> Iterator[Guess]:
    lengths = dict(_differences(facts))
    sizes = {
        k: v
        for k, v in flattened(facts.config)
        if type(v) is int and v > 0 and not k.endswith(_NOT_A_SIZE)
    }
    for stored, wanted in lengths:
        yield from (Guess({key: stored}) for key, value in sizes.items() if value == wanted)
    for (stored, _), name in lengths.items():
        yield from map(Guess, _by_role(facts, name, stored))
    for stored, wanted in lengths:
        factors = ((key, value) for key, value in sizes.items() if wanted % value == 0)
        for key, value in sorted(factors, key=lambda item: -item[1]):
            if value * stored % wanted == 0:
                yield Guess({key: value * stored // wanted})


def _by_role(facts: Facts, name: Name, length: int) -> Iterator[dict[str, int]]:
    """Also for a key that the config leaves to its class's default."""
    shape, roles = facts.shape, roles_of(name.module)
    size, heads = shape.head_dim or 1, shape.heads or 1
    implied = {
        "vocab": length * bool(roles & {"embedding", "head"}),
        "experts": length * ("router" in roles),
        "intermediate": length
        // (1 + (roles == {"gate_up"}))
        * (block_of(name.module) == "feed-forward"),
        "kv_heads": length // size * bool(roles & {"k", "v"})
        + (length // size - heads) // 2 * ("qkv" in roles),
        "heads": length // size * ("q" in roles),
        "head_dim": length // heads * ("q" in roles) + length * bool(roles & {"q_norm", "k_norm"}),
    }
    for dimension, value in implied.items():
        if value > 0 and value != shape.stated(dimension):
            yield {shape.prefix + shape.key(dimension): value}


def _layers(facts: Facts) -> Iterator[Guess]:
    shape, rehearsal = facts.shape, facts.rehearsal
    numbers = {parse(name).layer or 0 for name in (*rehearsal.unexpected, *rehearsal.ignored)}
    count = max(numbers, default=0) + 1 - shape.stated("prediction_layers")
    if not 0 < shape.layers < count or not numbers >= set(range(shape.layers, count)):
        return
    values: dict[str, Any] = {shape.key("layers"): count}
    for key, value in shape.config.items():
        if isinstance(value, list) and len(value) == shape.layers and "layer" in key:
            values[key] = resized(value, count) or value
    yield Guess({shape.prefix + key: value for key, value in values.items()})


def _switches(facts: Facts) -> Iterator[Guess]:
    """A switch is turned off only if no tensor of that kind is stored anywhere."""
    rehearsal, shape = facts.rehearsal, facts.shape
    missing, extra = (
        [parse(n) for n in names] for names in (rehearsal.missing, rehearsal.unexpected)
    )
    stored = {parse(name).pattern for name in facts.checkpoint.tensors}
    listed = rehearsal.missing.keys() & facts.checkpoint.index.keys()
    if listed or any(name.pattern in stored for name in missing) or bool(missing) == bool(extra):
        return
    names, cost = missing or extra, _UNPROVEN * bool(missing)
    switches = [
        key for key, value in shape.config.items() if type(value) is bool and key not in KEYS
    ]
    keys = []
    if all(name.leaf == ".bias" for name in names):
        keys = [*(key for key in switches if "bias" in key), *(_BIAS_KEYS if extra else ())]
    elif all(roles_of(name.module) & {"q_norm", "k_norm"} for name in names):
        keys = [key for key in switches if "qk" in key]
    elif all("head" in roles_of(name.module) for name in names):
        yield Guess({"tie_word_embeddings": bool(missing)}, cost=cost)
    for key in (key for key in keys if shape.config.get(key) != bool(extra)):
        yield Guess({shape.prefix + key: bool(extra)}, cost=cost)


def _unquantized(facts: Facts) -> Iterator[Guess]:
    """Modules that the quantizer left in full precision, and did not list as skipped."""
    section, tensors = facts.config.get("quantization_config"), facts.checkpoint.tensors
    lacking = (
        name.rpartition(".")[0] for name in facts.rehearsal.missing if parse(name).kind != "bias"
    )
    plain = [
        m for m in dict.fromkeys(lacking) if (t := tensors.get(f"{m}.weight")) and t.dtype in FLOATS
    ]
    if isinstance(section, dict) and plain:
        key = _SKIP_LISTS.get(str(section.get("quant_method")), "modules_to_not_convert")
        yield Guess({f"quantization_config.{key}": [*(section.get(key) or []), *plain]})
