"""What Transformers says of each model type. scripts/model_types.py extracts the data."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import Any

from load_doctor.tools.checkpoint.shape import KEYS, Shape


@dataclass(frozen=True)
class ModelType:
    defaults: Mapping[str, Any] = field(default_factory=dict)
    layer_period: tuple[str, ...] = ()
    """The kinds of layer that repeat through the model, where a config does not list them."""
    parameters: int = 0
    """Of the model that the defaults describe."""


@cache
def model_types() -> dict[str, ModelType]:
    text = files("load_doctor.knowledge").joinpath("data/model-types.json").read_bytes()
    return {name: ModelType(**entry) for name, entry in json.loads(text)["types"].items()}


def type_of(shape: Shape) -> ModelType:
    return model_types().get(str(shape.config.get("model_type")), ModelType())


def with_defaults(shape: Shape) -> Shape:
    """Published configs omit values that equal the defaults, above all in a nested section."""
    config = shape.config
    if isinstance(kinds := config.get("layers_block_type"), list) and not shape.layers:
        config = {**config, "num_hidden_layers": len(kinds)}
    if not (shape.prefix or shape.layers or shape.hidden):
        return shape
    stated = {key for keys in KEYS.values() if any(key in config for key in keys) for key in keys}
    absent = {key: value for key, value in type_of(shape).defaults.items() if key not in stated}
    return Shape({**absent, **config}, shape.prefix)
