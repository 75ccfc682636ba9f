"""What llama.cpp's converter makes of a Transformers checkpoint: its metadata and tensor names."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from load_doctor.knowledge.models.gguf_model import GgufModel
from load_doctor.knowledge.models.tensor_names import LAYER
from load_doctor.tools.checkpoint.checkpoint import Checkpoint
from load_doctor.tools.checkpoint.shape import Shape
from load_doctor.tools.checkpoint.source import Source
from load_doctor.tools.domain.change import Recipe
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.tokenizer.stored import Tokenizer

PERMUTED = ("llama", "granite", "granitemoe", "smollm3", "mistral3", "arcee", "olmo", "minicpm")
"""The architectures for which it interleaves the rotary rows of q and k."""
UNPERMUTED = (
    "qwen2",
    "qwen3",
    "qwen2moe",
    "qwen3moe",
    "gemma",
    "gemma2",
    "gemma3",
    "phi3",
    "olmo2",
)
PRE = "tokenizer.ggml.pre"
_WHOLE = {
    "context_length": "max_position_embeddings",
    "attention.sliding_window": "sliding_window",
    "expert_used_count": "num_experts_per_tok",
    "expert_feed_forward_length": "moe_intermediate_size",
}
_FRACTIONS = {
    "attention.layer_norm_rms_epsilon": "rms_norm_eps",
    "attention.layer_norm_epsilon": "layer_norm_epsilon",
    "rope.freq_base": "rope_theta",
    "attention.scale": "attention_multiplier",
    "embedding_scale": "embedding_multiplier",
    "residual_scale": "residual_multiplier",
    "logit_scale": "logits_scaling",
    "attn_logit_softcapping": "attn_logit_softcapping",
    "final_logit_softcapping": "final_logit_softcapping",
}
_WORDS = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|"
_REST = r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
_PRE_TOKENIZERS = {
    (("words",), False): "gpt-2",
    (("digits", "words"), False): "smollm",
    ((_WORDS + r"\p{N}" + _REST,), False): "qwen2",
    ((_WORDS + r"\p{N}{1,3}" + _REST,), False): "dbrx",
    ((_WORDS + r"\p{N}{1,3}" + _REST,), True): "llama-bpe",
}
"""llama.cpp's names, by how a tokenizer splits text and whether a whole word skips the merges."""


@dataclass(frozen=True, eq=False, repr=False)
class Original:
    """The Transformers files that a GGUF model is converted from."""

    files: Checkpoint

    @classmethod
    def beside(cls, model: GgufModel) -> "Original | None":
        """The files next to a GGUF model, if they describe a model of the same dimensions."""
        source = model.facts.checkpoint.source
        folder = Source(source.reference, source.hub, source.root, files=source.files)
        found = cls(Checkpoint(folder, source.files, "headers", memo=model.facts.checkpoint.memo))
        shape = found.shape
        stated = [
            model.number(n) for n in ("block_count", "embedding_length", "attention.head_count")
        ]
        return (
            found if shape.layers and stated == [shape.layers, shape.hidden, shape.heads] else None
        )

    @cached_property
    def shape(self) -> Shape:
        return Shape.of(self.files.document("config.json").data)

    @cached_property
    def tokenizer(self) -> Tokenizer:
        return Tokenizer(self.files)

    @property
    def rope(self) -> Mapping[str, Any]:
        stated = self.shape.config.get("rope_parameters") or self.shape.config.get("rope_scaling")
        return stated if isinstance(stated, dict) else {}

    @property
    def rope_type(self) -> str:
        return str(self.rope.get("rope_type") or self.rope.get("type") or "default")

    @cached_property
    def settings(self) -> dict[str, int | float | str]:
        """The keys that follow the architecture's name."""
        shape, config = self.shape, {**self.rope, **self.shape.config}
        whole = {key: shape.integer(name) for key, name in _WHOLE.items()} | {
            "block_count": shape.layers,
            "embedding_length": shape.hidden,
            "feed_forward_length": shape.intermediate,
            "attention.head_count": shape.heads,
            "attention.head_count_kv": shape.kv_heads,
            "attention.key_length": shape.head_dim,
            "attention.value_length": shape.head_dim,
            "expert_count": shape.experts,
        }
        fractions = {key: config.get(name) for key, name in _FRACTIONS.items()}
        found: dict[str, int | float | str] = {}
        if self.rope_type in ("linear", "yarn"):
            found["rope.scaling.type"] = self.rope_type
            fractions["rope.scaling.factor"] = config.get("factor")
            original = config.get("original_max_position_embeddings")
            whole["rope.scaling.original_context_length"] = original if type(original) is int else 0
        found |= {key: value for key, value in whole.items() if value}
        return found | {k: float(v) for k, v in fractions.items() if v and type(v) in (int, float)}

    @cached_property
    def token_settings(self) -> dict[str, int | bool | str]:
        """The keys of the tokenizer, apart from its arrays. Empty without a tokenizer.json."""
        tokenizer = self.tokenizer
        if not tokenizer.pipeline:
            return {}
        found: dict[str, int | bool | str | None] = {PRE: _pre_tokenizer(tokenizer.pipeline)}
        for role in ("bos", "eos"):
            token, stated = tokenizer.special_tokens.get(f"{role}_token"), f"{role}_token_id"
            number = tokenizer.id_of(token) if token else self.shape.config.get(stated)
            found[f"tokenizer.ggml.{stated}"] = number if type(number) is int else None
        adds = tokenizer.settings.get("add_bos_token")
        found["tokenizer.ggml.add_bos_token"] = bool(tokenizer.prefix or adds)
        found["tokenizer.chat_template"] = tokenizer.template.text if tokenizer.template else None
        return {key: value for key, value in found.items() if value is not None}


def _pre_tokenizer(pipeline: Mapping[str, Any]) -> str | None:
    given, steps = pipeline.get("pre_tokenizer") or {}, []
    for step in given.get("pretokenizers", [given]):
        if step.get("type") == "ByteLevel" and not step.get("add_prefix_space"):
            steps += ["words"] if step.get("use_regex", True) else []
        elif step.get("individual_digits"):
            steps.append("digits")
        else:
            steps.append((step.get("pattern") or {}).get("Regex", ""))
    return _PRE_TOKENIZERS.get((tuple(steps), bool(pipeline["model"].get("ignore_merges"))))


def gguf_recipe(architecture: str, pattern: str, head_size: int) -> Recipe:
    """What becomes of the tensors of one name, which has `{layer}` for its layer."""
    from gguf import MODEL_ARCH_NAMES, get_tensor_name_map

    number = next(key for key, name in MODEL_ARCH_NAMES.items() if name == architecture)
    name = get_tensor_name_map(number, 1).get_name(
        pattern.replace(LAYER, "0"), (".weight", ".bias")
    )
    if name is None:
        raise DoctorError(f"llama.cpp has no name for {pattern}")
    permuted = architecture in PERMUTED and name.rpartition(".")[0].endswith(("attn_q", "attn_k"))
    return Recipe(
        read=[pattern],
        write=[name.replace(".0.", f".{LAYER}.")],
        rotary="pairs" if permuted else None,
        head_size=head_size * permuted,
    )
