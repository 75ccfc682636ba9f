"""Config values that would explain an error from the engine's validation or from its model code."""

import difflib
import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from load_doctor.knowledge.operators.config import CONFIG
from load_doctor.knowledge.operators.config_guesses import Guess, flattened, resized
from load_doctor.knowledge.operators.tokenizer import SETTINGS
from load_doctor.tools.checkpoint.shape import SECTIONS
from load_doctor.tools.domain.rehearsal import Refusal
from load_doctor.tools.facts import Facts

_COMPUTES = re.compile(
    r"act|rope|rotary|eps|window|scal|norm|layer|expert|head|size|dim|soft|logit|bias|tie|quant|pos"
    r"|architectures|model_type|chat_template|eos|bos|added_tokens|_config$|multiplier|clip|alibi"
)
"""Keys whose default may give other outputs, so that removing one could change the model."""
_SAME = {"swiglu": "silu", "swish": "silu", "geglu": "gelu", "su": "longrope", "none": "default"}
_DTYPES = {"BF16": "bfloat16", "F16": "float16", "F32": "float32"}
_PER_LAYER = re.compile(r"layers?_(block_)?types?$|_per_layer$|_layout$|no_rope_layers$")
_FOREIGN = (*SECTIONS, "vision_config", "audio_config")


def from_refusal(facts: Facts) -> Iterator[Guess]:
    refusal = facts.rehearsal.refusal
    if refusal is None or facts.rehearsal.misshapen or facts.rehearsal.missing:
        return
    files = (
        [SETTINGS, "special_tokens_map.json"]
        if refusal.stage == "tokenizer"
        else [CONFIG, "generation_config.json"]
    )
    for file in files:
        data = facts.config if file == CONFIG else facts.checkpoint.document(file).data
        values = dict(flattened(data))
        named = [key for key, value in values.items() if _is_named(key, value, refusal)]
        guesses = [guess for key in named for guess in _respelt(key, values[key], refusal.message)]
        if file == CONFIG:
            guesses = [*_published(facts, named), *_implausible(facts, values), *guesses]
        inert = (
            key
            for key in named
            if values[key] is None or not _COMPUTES.search(key.rpartition(".")[2])
        )
        guesses += [
            Guess({}, [key], "its default applies" * (values[key] is not None)) for key in inert
        ]
        if file == SETTINGS and "tokenizer.json" in facts.checkpoint.files:
            guesses.append(Guess({"tokenizer_class": "PreTrainedTokenizerFast"}, ["auto_map"]))
        yield from (guess._replace(file=file) for guess in guesses)


def _is_named(key: str, value: object, refusal: Refusal) -> bool:
    said = " ".join([refusal.message, *(frame.code for frame in refusal.frames[-3:])])
    quoted = (
        isinstance(value, str)
        and len(value) > 2
        and re.search(rf"\b{re.escape(value)}\b", refusal.message)
    )
    return bool(quoted or re.search(rf"\b{re.escape(key.rpartition('.')[2])}\b", said))


def _published(facts: Facts, named: list[str]) -> Iterator[Guess]:
    published, own = (
        dict(flattened(facts.checkpoint.published_config)),
        dict(flattened(facts.config)),
    )
    yield from (
        Guess({key: published[key]}) for key in named if published.get(key, own[key]) != own[key]
    )


def _respelt(key: str, value: Any, message: str) -> Iterator[Guess]:
    """The same meaning in another type or spelling."""
    meant: list[Any] = []
    if isinstance(value, str):
        plain = value.strip().lower().removeprefix("torch.")
        with suppress(ValueError):
            meant += [json.loads(value if value.startswith(("{", "[")) else plain)]
        # Similar names can be different functions, as gelu and relu are, so the bar is high.
        choices = re.findall(r"['\"]([\w.-]+)['\"]", message)
        meant += [
            _SAME.get(plain, plain),
            *difflib.get_close_matches(plain, set(choices) - {value}, 1, 0.85),
        ]
    elif isinstance(value, list) and value and value == value[:1] * len(value):
        meant.append(value[0])
    elif (
        isinstance(value, list)
        and all(isinstance(item, str) for item in value)
        and "dict" in message + key
    ):
        meant.append({f"token_{number}": item for number, item in enumerate(value)})
    elif type(value) is float and value.is_integer():
        meant.append(int(value))
    elif type(value) is int:
        meant += [float(value)] * ("float" in message) + [bool(value)] * (
            value in (0, 1) and "bool" in message
        )
    if "list" in message.lower() and isinstance(value, str | int):
        meant.append([value])
    yield from (Guess({key: new}) for new in meant if (new, type(new)) != (value, type(value)))


def _implausible(facts: Facts, values: Mapping[str, Any]) -> Iterator[Guess]:
    """Values that are wrong on their face. An error about one often does not name its key."""
    shape, checkpoint = facts.shape, facts.checkpoint
    for key, value in values.items():
        last = key.rpartition(".")[2]
        if isinstance(value, list) and _PER_LAYER.search(last) and key == shape.prefix + last:
            yield from _per_layer(facts, key, value)
        elif (
            last == "pad_token_id"
            and type(value) is int
            and not 0 <= value < (shape.vocab or value + 1)
        ):
            yield Guess({key: None})
        elif last in ("dtype", "torch_dtype") and value and value not in _DTYPES.values():
            stored = next((t.dtype for t in checkpoint.tensors.values() if t.shape[1:]), "")
            yield from [Guess({key: _DTYPES[stored]})] if stored in _DTYPES else []
        elif last in ("rope_scaling", "rope_parameters") and value is not None:
            yield from _rope(key, value, shape.config)
        elif key == "auto_map" and not any(name.endswith(".py") for name in checkpoint.files):
            yield Guess({}, [key])
        elif key in _FOREIGN and "hidden_size" in facts.config and facts.generates:
            towers = any(re.search("vis|audio|image", name) for name in checkpoint.tensors)
            yield from [] if towers else [Guess({}, [k for k in _FOREIGN if k in values])]
    if nulls := [
        key for key, value in shape.config.items() if value is None and not key.startswith("_")
    ]:
        yield from (
            Guess({}, [shape.prefix + key])
            for key in nulls
            if re.search("size|dim|heads|eps|theta", key)
        )


def _per_layer(facts: Facts, key: str, kinds: list[Any]) -> Iterator[Guess]:
    shape = facts.shape
    if len(kinds) == shape.layers or not (fitting := resized(kinds, shape.layers)):
        return
    if kinds == kinds[:1] * len(kinds):
        yield Guess({key: fitting})
    elif "sliding_attention" not in kinds or shape.config.get("sliding_window"):
        yield Guess({key: fitting}, cost="this assumes that layers were cut or added at the end")


def _rope(key: str, value: Any, config: Mapping[str, Any]) -> Iterator[Guess]:
    if not isinstance(value, dict):
        yield from (
            [Guess({}, [key])]
            if str(value).lower() in ("none", "null", "default", "false", "")
            else []
        )
        return
    if any(isinstance(inner, dict) for inner in value.values()):
        return
    kinds = [
        _SAME.get(kind, kind)
        for k in ("rope_type", "type")
        if (kind := str(value.get(k) or "").lower())
    ]
    if not kinds and "low_freq_factor" in value:
        kinds = ["llama3"]
    rest = {k: v for k, v in value.items() if k not in ("rope_type", "type")}
    rest |= {
        k: float(v)
        for k, v in rest.items()
        if type(v) is int and re.search("factor|beta|mscale", k)
    }
    cost = "the two types contradict each other, and this keeps rope_type" * (len(set(kinds)) > 1)
    if kinds[:1] in ([], ["default"]) and not rest:
        yield Guess({}, [key])
    elif kinds:
        yield Guess({key: rest | {"rope_type": kinds[0]}}, cost=cost)
        trained, longest = (
            rest.get("original_max_position_embeddings"),
            config.get("max_position_embeddings"),
        )
        if (
            kinds[0] in ("yarn", "longrope")
            and "factor" not in rest
            and type(trained) is type(longest) is int
        ):
            yield Guess({key: rest | {"rope_type": kinds[0], "factor": longest / max(1, trained)}})
        if kinds[0] == "yarn" and not trained and longest:
            yield Guess(
                {key: rest | {"rope_type": "yarn", "original_max_position_embeddings": longest}}
            )
