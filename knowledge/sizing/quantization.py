"""The quantization that config.json declares."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from load_doctor.tools.checkpoint.shape import Shape
from load_doctor.tools.facts import Facts

FLOATS = ("BF16", "F16", "F32", "F64")
_SKIP_LISTS = ("modules_to_not_convert", "ignored_layers", "ignore", "llm_int8_skip_modules")
_NEVER_SPLIT = re.compile(r"lm_head|embed|norm|gate\W*$|router|visual|vision|projector|mtp|e_score")


@dataclass(frozen=True)
class Quantization:
    method: str
    key: str = "quantization_config"
    """Its key in config.json."""
    settings: Mapping[str, Any] = field(default_factory=dict)
    bits: int = 0
    group: int = 0
    """Input columns that share a scale; 0 if a whole row does."""
    block: tuple[int, int] | None = None
    """Rows and columns that share a scale."""
    uniform: bool = True
    """Whether every projection of the language model is quantized alike."""

    @property
    def covers_cache(self) -> bool:
        """Whether the checkpoint may ask for a quantized KV cache."""
        by_method = self.method.startswith(("modelopt", "quark"))
        return by_method or bool(self.settings.get("kv_cache_scheme"))


def stated_quantization(facts: Facts) -> Quantization | None:
    places = (
        ("quantization_config", facts.config),
        ("compression_config", facts.config),
        (f"{facts.shape.prefix}quantization_config", facts.shape.config),
    )
    for key, section in places:
        if isinstance(settings := section.get(key.rpartition(".")[2]), dict) and settings:
            return _read(key, settings)
    return None


def quantization_of(facts: Facts) -> Quantization | None:
    """The declared one, or None if every tensor is a float: the declaration is then stale."""
    stated, checkpoint = stated_quantization(facts), facts.checkpoint
    floats = stated and all(tensor.dtype in FLOATS for tensor in checkpoint.tensors.values())
    return None if floats and checkpoint.tensors and checkpoint.complete else stated


def _read(key: str, settings: Mapping[str, Any]) -> Quantization:
    method = str(settings.get("quant_method") or "").lower()
    method = method.replace("compressed_tensors", "compressed-tensors")
    groups = settings.get("config_groups")
    schemes = list(groups.values()) if isinstance(groups, dict) else []
    weights = schemes[0].get("weights") if schemes and isinstance(schemes[0], dict) else None
    scheme = weights if isinstance(weights, dict) else settings
    bits = _positive(scheme, "bits", "w_bit", "num_bits") or _implied_bits(method, settings)
    block = scheme.get("weight_block_size") or scheme.get("block_structure")
    is_pair = isinstance(block, list) and [type(n) is int and n > 0 for n in block] == [True] * 2
    lists = (settings.get(name) for name in _SKIP_LISTS)
    skipped = [str(name) for names in lists if isinstance(names, list) for name in names]
    uniform = (
        len(schemes) <= 1
        and all(scheme.get("targets") == ["Linear"] for scheme in schemes if weights)
        and not (settings.get("dynamic") or settings.get("modules_in_block_to_quantize"))
        and all(_NEVER_SPLIT.search(name) for name in skipped)
    )
    group = _positive(scheme, "group_size", "q_group_size")
    pair = (block[0], block[1]) if block and is_pair else None
    return Quantization(method, key, settings, bits, group, pair, uniform)


def _positive(section: Mapping[str, Any], *keys: str) -> int:
    return next(filter(None, map(Shape(section).integer, keys)), 0)


def _implied_bits(method: str, settings: Mapping[str, Any]) -> int:
    if method == "bitsandbytes":
        return 8 if settings.get("load_in_8bit") else 4
    named = f"{method} {settings.get('quant_algo')}".lower()
    return 4 if "4" in named else 8 if "8" in named else 0
