"""The dimensions of a model that decide its sharding and its memory."""

import re
from dataclasses import dataclass
from functools import cached_property

from load_doctor.knowledge.sizing.quantization import Quantization, quantization_of
from load_doctor.tools.checkpoint.shape import Shape
from load_doctor.tools.engines.traits import Traits
from load_doctor.tools.facts import Facts

# Decoders whose every layer is attention and a gated MLP, sized by the usual keys. For any
# other type, arithmetic beyond the heads is an estimate.
STANDARD = frozenset(
    {"llama", "mistral", "mixtral", "phi3", "granite", "internlm2", "cohere", "olmoe"}
    | {"qwen2", "qwen3", "qwen2_moe", "qwen3_moe", "qwen2_5_vl", "qwen2_5_vl_text"}
    | {"qwen3_vl_text", "gemma", "gemma2", "gemma3_text", "glm4", "glm4_moe", "gpt_oss"}
    | {"deepseek_v2", "deepseek_v3", "kimi_k2"}
)
MOST_LAYERS = 10_000


@dataclass(frozen=True)
class Model:
    facts: Facts

    @property
    def shape(self) -> Shape:
        return self.facts.shape

    @property
    def type(self) -> str:
        return str(self.shape.config.get("model_type"))

    @property
    def is_sized(self) -> bool:
        return bool(self.shape.heads and self.shape.hidden and 0 < self.shape.layers < MOST_LAYERS)

    @property
    def is_standard(self) -> bool:
        return self.type in STANDARD and not self.facts.checkpoint.native

    @cached_property
    def quantization(self) -> Quantization | None:
        return quantization_of(self.facts)

    @property
    def latent(self) -> int:
        """Values per token and layer in the cache of a model with latent attention (MLA)."""
        rank = self.shape.integer("kv_lora_rank")
        return rank and rank + self.shape.integer("qk_rope_head_dim")

    @property
    def value_dim(self) -> int:
        return self.shape.integer("v_head_dim") or self.shape.head_dim

    @property
    def dense_layers(self) -> int:
        """Layers with an ordinary MLP in place of experts."""
        shape, listed = self.shape, self.shape.config.get("mlp_only_layers")
        if not shape.experts:
            return shape.layers
        skipped = shape.layers - shape.layers // (shape.integer("decoder_sparse_step") or 1)
        named = len(listed) if isinstance(listed, list) else 0
        return min(shape.layers, max(shape.integer("first_k_dense_replace"), skipped, named))

    @property
    def shared_width(self) -> int:
        """The intermediate size of the shared experts."""
        stated = self.shape.integer("shared_expert_intermediate_size")
        return stated or self.shape.integer("n_shared_experts") * self.shape.expert_width

    @property
    def window(self) -> int:
        config = self.shape.config
        off = not config.get("use_sliding_window", not self.type.startswith("qwen"))
        default = 4096 if self.type in ("mistral", "gemma2", "gemma3_text") else 0
        stated = self.shape.integer("sliding_window") if "sliding_window" in config else default
        return 0 if off else stated

    @cached_property
    def attention_layers(self) -> tuple[int, int]:
        """How many layers attend to the whole context, and how many to a window of it."""
        layers, kinds = self.shape.layers, self.shape.config.get("layer_types")
        if isinstance(kinds, list) and len(kinds) == layers:
            sliding = kinds.count("sliding_attention") if self.window else 0
            cached = sum(not re.search("linear|mamba|conv", str(kind)) for kind in kinds)
            return cached - sliding, sliding
        if not self.window:
            return layers, 0
        period = {"gemma2": 2, "gpt_oss": 2, "gemma3_text": 6}.get(self.type, 0)
        period = self.shape.integer("sliding_window_pattern") or period
        full = layers // period if period else 0
        return full, layers - full

    def pipelines(self, traits: Traits) -> bool | None:
        """Whether the engine can run it as a pipeline; None if that is not known."""
        if not traits.pipelines:
            return None
        if traits.pipelined_types is not None:
            return self.type in traits.pipelined_types or None
        declared = self._declares_pipeline
        return (self.is_standard or None) if declared is None else declared

    @cached_property
    def _declares_pipeline(self) -> bool | None:
        """vLLM's registry names the class, which lists `SupportsPP` among its bases."""
        names, text = self.facts.config.get("architectures"), self.facts.environment.text
        if not isinstance(names, list) or len(names) != 1 or self.facts.abilities.plugins:
            return None
        pattern = rf'"{re.escape(str(names[0]))}": \(\s*"(\w+)",\s*"(\w+)"'
        entry = re.search(pattern, text("vllm/model_executor/models/registry.py"))
        source = text(f"vllm/model_executor/models/{entry[1]}.py") if entry else ""
        bases = re.search(rf"^class {entry[2]}\(([^)]*)\):", source, re.M) if entry else None
        if bases and "SupportsPP" in bases[1]:
            return True
        inherits = not bases or re.sub(r"nn\.Module|\b(Supports|Has|Is)\w+|[\s,]", "", bases[1])
        return None if inherits or "supports_pp" in source else False
