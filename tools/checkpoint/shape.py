"""A model's dimensions as its config states them, under whichever key it uses."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

KEYS = {
    "layers": ("num_hidden_layers", "n_layer", "num_layers", "n_layers"),
    "hidden": ("hidden_size", "n_embd", "d_model", "dim"),
    "heads": ("num_attention_heads", "n_head", "n_heads"),
    "kv_heads": ("num_key_value_heads", "num_kv_heads", "n_head_kv", "multi_query_group_num"),
    "head_dim": ("head_dim", "kv_channels"),
    "intermediate": ("intermediate_size", "ffn_hidden_size", "n_inner", "ffn_dim"),
    "experts": ("num_local_experts", "num_experts", "n_routed_experts", "moe_num_experts"),
    "expert_width": ("moe_intermediate_size",),
    "vocab": ("vocab_size",),
    "prediction_layers": ("num_nextn_predict_layers", "num_mtp_layers", "mtp_num_hidden_layers"),
}
SECTIONS = ("text_config", "llm_config", "language_config")


@dataclass(frozen=True)
class Shape:
    """A dimension that the config does not state is 0."""

    config: Mapping[str, Any]
    """The language model's part of the config."""
    prefix: str = ""
    """`text_config.` in a multimodal config."""

    @classmethod
    def of(cls, config: Mapping[str, Any]) -> "Shape":
        section = next((s for s in SECTIONS if isinstance(config.get(s), dict)), None)
        return cls(config[section], f"{section}.") if section else cls(config)

    def key(self, dimension: str) -> str:
        names = KEYS[dimension]
        return next((name for name in names if name in self.config), names[0])

    def stated(self, dimension: str) -> int:
        return self.integer(self.key(dimension))

    def integer(self, key: str) -> int:
        value = self.config.get(key)
        return value if type(value) is int and value > 0 else 0

    def first(self, *keys: str) -> int:
        """The value of the first of these keys that is stated."""
        return next(filter(None, map(self.integer, keys)), 0)

    @property
    def layers(self) -> int:
        return self.stated("layers")

    @property
    def hidden(self) -> int:
        return self.stated("hidden")

    @property
    def heads(self) -> int:
        return self.stated("heads")

    @property
    def kv_heads(self) -> int:
        shared = self.config.get("multi_query") and not self.config.get("new_decoder_architecture")
        return 1 if shared else self.stated("kv_heads") or self.heads

    @property
    def head_dim(self) -> int:
        return self.stated("head_dim") or (self.hidden // self.heads if self.heads else 0)

    @property
    def intermediate(self) -> int:
        return self.stated("intermediate")

    @property
    def experts(self) -> int:
        return self.stated("experts")

    @property
    def expert_width(self) -> int:
        return self.stated("expert_width") or (self.intermediate if self.experts else 0)

    @property
    def vocab(self) -> int:
        return self.stated("vocab")
