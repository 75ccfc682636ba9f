"""The dimensions of a model that decide its sharding and its memory."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

from load_doctor.knowledge.sizing.encoders import Encoder, encoders_of
from load_doctor.knowledge.sizing.layers import Layer, layers_of, window_of
from load_doctor.knowledge.sizing.model_types import with_defaults
from load_doctor.knowledge.sizing.parameters import Structure, shared_width, structure_of
from load_doctor.knowledge.sizing.quantization import Quantization, quantization_of
from load_doctor.knowledge.sizing.recurrent import Mixer, lightning_attention, mixer_of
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


@dataclass(frozen=True)
class Model:
    facts: Facts

    @cached_property
    def shape(self) -> Shape:
        return with_defaults(self.facts.shape)

    @cached_property
    def layers(self) -> tuple[Layer, ...]:
        key = ("layers", repr(self.shape))
        return self.facts.checkpoint.once(key, lambda: layers_of(self.shape))

    @property
    def type(self) -> str:
        return str(self.shape.config.get("model_type"))

    @property
    def is_sized(self) -> bool:
        return bool(
            self.shape.hidden and self.layers and (self.shape.heads or mixer_of(self.shape))
        )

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
    def value_width(self) -> int:
        """Bytes per unquantized value. By default the engines load float32 models in 16 bits."""
        return 4 if self._dtype in ("float32", "float") else 2

    @cached_property
    def _dtype(self) -> str | None:
        return self.facts.call.get("dtype")

    @property
    def is_mxfp4(self) -> bool:
        return self.quantization is not None and self.quantization.method == "mxfp4"

    @property
    def is_tied(self) -> bool:
        sections = (self.facts.shape.config, self.facts.config, self.shape.config)
        stated = (section.get("tie_word_embeddings") for section in sections)
        return next((value is True for value in stated if value is not None), False)

    @cached_property
    def structure(self) -> Structure:
        found = structure_of(self.shape)
        return replace(found, gated_mlp=True) if self.is_standard else found

    @cached_property
    def encoders(self) -> list[Encoder]:
        text_only = self.facts.call.named("--language-model-only", "--language-only")
        return [] if text_only else encoders_of(self.facts.config, self.shape.hidden)

    @cached_property
    def is_hybrid(self) -> bool:
        return any(layer.recurrent for layer in self.layers)

    @cached_property
    def mixer(self) -> Mixer:
        return mixer_of(self.shape) or lightning_attention(self.shape)

    @cached_property
    def dense_layers(self) -> int:
        """Layers with an ordinary MLP in place of experts."""
        return sum(layer.mlp == "dense" for layer in self.layers)

    @property
    def shared_width(self) -> int:
        return shared_width(self.shape)

    @cached_property
    def window(self) -> int:
        return window_of(self.shape)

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
