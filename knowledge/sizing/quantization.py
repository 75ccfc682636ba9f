"""The quantization that config.json declares."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from load_doctor.tools.checkpoint.shape import Shape
from load_doctor.tools.facts import Facts

FLOATS = ("BF16", "F16", "F32", "F64")
_SKIP_LISTS = (
    *("modules_to_not_convert", "ignored_layers", "ignore", "exclude_modules"),
    "llm_int8_skip_modules",
)
_MODULES = {
    "mixer": "self_attn|linear_attn|attn|mamba",
    "mlp": "mlp|feed_forward",
    "shared": "shared_experts?",
    "experts": "experts",
}
_NEVER_SPLIT = r"lm_head|embed|norm|gate\W*$|router|visual|vision|projector|mtp|e_score"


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

    skipped: frozenset[tuple[int | None, str]] = frozenset()
    """Parts left unquantized, each with its layer, or with None for every layer."""
    zero_points: bool = False

    @property
    def width(self) -> float:
        """Bytes for each quantized weight, with its share of the scales and zero points."""
        bits = self.bits or 4
        if bits >= 8 and not self.group:
            return bits / 8
        # The FP4 formats have one 8-bit scale for each block.
        if "fp4" in f"{self.method} {self.settings.get('quant_algo')}".lower():
            return (4 + 8 / (self.group or (32 if self.method == "mxfp4" else 16))) / 8
        return (bits + (16 + bits * self.zero_points) / (self.group or 128)) / 8

    def covers(self, layer: int, part: str) -> bool:
        """`part` is mixer, mlp, shared or experts."""
        if self.method == "mxfp4":
            return part == "experts"
        return not {(None, part), (layer, part)} & self.skipped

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
    bits = Shape(scheme).first("bits", "w_bit", "num_bits") or _implied_bits(method, settings)
    block = scheme.get("weight_block_size") or scheme.get("block_structure")
    is_pair = isinstance(block, list) and [type(n) is int and n > 0 for n in block] == [True] * 2
    lists = (settings.get(name) for name in _SKIP_LISTS)
    skipped = [str(name) for names in lists if isinstance(names, list) for name in names]
    uniform = (
        len(schemes) <= 1
        and all(scheme.get("targets") == ["Linear"] for scheme in schemes if weights)
        and not (settings.get("dynamic") or settings.get("modules_in_block_to_quantize"))
        and all(re.search(_NEVER_SPLIT, name) for name in skipped)
    )
    group = Shape(scheme).first("group_size", "q_group_size")
    pair = (block[0], block[1]) if block and is_pair else None
    parts = frozenset(part for name in skipped for part in _skipped_parts(name))
    zeros = method in ("awq", "gptq") or scheme.get("symmetric") is False
    return Quantization(method, key, settings, bits, group, pair, uniform, parts, zeros)


def _skipped_parts(name: str) -> Iterator[tuple[int | None, str]]:
    """The parts that an entry of a skip list covers. A part goes by its output projection."""
    plain = re.sub(r"^re:|\\|[.*$]+$", "", name)
    layer = re.search(r"layers\.(\d+)\b", plain)
    for part, module in _MODULES.items() if not re.search("vis|mtp|audio", plain) else ():
        if re.search(rf"(\b({module})(\.(o|out|down)_proj)?|layers\.\d+)$", plain):
            yield int(layer[1]) if layer else None, part


def _implied_bits(method: str, settings: Mapping[str, Any]) -> int:
    if method == "bitsandbytes":
        return 8 if settings.get("load_in_8bit") else 4
    named = f"{method} {settings.get('quant_algo')}".lower()
    return 4 if "4" in named else 8 if "8" in named else 0
