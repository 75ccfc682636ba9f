"""Tiny models with seeded random weights, whose greedy answer depends on every layer."""

import json
from dataclasses import dataclass
from pathlib import Path

import gguf
import numpy as np
from numpy.typing import NDArray

from load_doctor.evals.models.editable import Copy, Stored
from load_doctor.evals.models.gguf import add_dimensions
from load_doctor.evals.models.gguf_writer import finish
from load_doctor.tools.checkpoint.shape import Shape

END = "<|endoftext|>"
# llama.cpp needs at least one merge, and tensor parallelism a vocabulary divisible by 64.
TOKENS = [*gguf.vocab.bytes_to_unicode().values(), "ab", END, *(f"<{n}>" for n in range(62))]
_CLASSES = {"llama": "Llama", "qwen2": "Qwen2", "qwen3": "Qwen3", "qwen3_moe": "Qwen3Moe"}
Values = NDArray[np.float32]


@dataclass(frozen=True)
class Tiny:
    model_type: str = "llama"
    hidden: int = 128
    heads: int = 4
    kv_heads: int = 2
    head: int = 32
    width: int = 256
    layers: int = 2
    seed: int = 0

    @property
    def experts(self) -> int:
        return 4 if self.model_type.endswith("moe") else 0

    def _layer(self) -> dict[str, tuple[int, ...]]:
        queries, keys = self.heads * self.head, self.kv_heads * self.head
        shapes: dict[str, tuple[int, ...]] = {
            "input_layernorm.weight": (self.hidden,),
            "post_attention_layernorm.weight": (self.hidden,),
            "self_attn.o_proj.weight": (self.hidden, queries),
        }
        for part, rows in (("q", queries), ("k", keys), ("v", keys)):
            shapes[f"self_attn.{part}_proj.weight"] = (rows, self.hidden)
            if self.model_type == "qwen2":
                shapes[f"self_attn.{part}_proj.bias"] = (rows,)
            if self.model_type.startswith("qwen3") and part != "v":
                shapes[f"self_attn.{part}_norm.weight"] = (self.head,)
        if self.experts:
            shapes["mlp.gate.weight"] = (self.experts, self.hidden)
        for mlp in [f"mlp.experts.{n}" for n in range(self.experts)] or ["mlp"]:
            shapes[f"{mlp}.gate_proj.weight"] = (self.width, self.hidden)
            shapes[f"{mlp}.up_proj.weight"] = (self.width, self.hidden)
            shapes[f"{mlp}.down_proj.weight"] = (self.hidden, self.width)
        return shapes

    def tensors(self) -> dict[str, Values]:
        table = (len(TOKENS), self.hidden)
        shapes = {"model.embed_tokens.weight": table, "model.norm.weight": (self.hidden,)}
        for number in range(self.layers):
            shapes |= {f"model.layers.{number}.{n}": shape for n, shape in self._layer().items()}
        random, tensors = np.random.default_rng(self.seed), {}
        for name, shape in (shapes | {"lm_head.weight": table}).items():
            noise = random.standard_normal(shape, np.float32) * np.float32(shape[-1] ** -0.5)
            tensors[name] = noise + 1 if "norm" in name else noise
        # Favour letters, so that a greedy answer is valid text and never stops early.
        letters = [token.isascii() and token.isalpha() for token in TOKENS]
        tensors["lm_head.weight"] *= np.where(letters, 4, 0.01)[:, None]
        return tensors

    def save(self, folder: Path) -> None:
        folder.mkdir()
        stored = {
            name: Stored("BF16", values.shape, (values.view("<u4") >> 16).astype("<u2").tobytes())
            for name, values in self.tensors().items()
        }
        Copy(folder).save(stored)
        (folder / "config.json").write_text(json.dumps(self._config(), indent=2))
        _save_tokenizer(folder)

    def _config(self) -> dict[str, object]:
        mixture = {
            "num_experts": self.experts,
            "num_experts_per_tok": 2,
            "moe_intermediate_size": self.width,
            "norm_topk_prob": True,
        }
        return {
            "architectures": [f"{_CLASSES[self.model_type]}ForCausalLM"],
            "model_type": self.model_type,
            "hidden_size": self.hidden,
            "intermediate_size": self.width,
            "num_hidden_layers": self.layers,
            "num_attention_heads": self.heads,
            "num_key_value_heads": self.kv_heads,
            "head_dim": self.head,
            "vocab_size": len(TOKENS),
            "max_position_embeddings": 1024,
            "rms_norm_eps": 1e-6,
            "rope_theta": 10_000.0,
            "tie_word_embeddings": False,
            "torch_dtype": "bfloat16",
            "bos_token_id": TOKENS.index(END),
            "eos_token_id": TOKENS.index(END),
            **(mixture if self.experts else {}),
        }

    def save_gguf(self, path: Path) -> None:
        name = self.model_type.replace("_", "")
        writer = gguf.GGUFWriter(path, name)
        add_dimensions(writer, Shape.of(self._config()))
        if self.experts:
            writer.add_expert_count(self.experts)
            writer.add_expert_used_count(2)
            writer.add_expert_feed_forward_length(self.width)
        writer.add_tokenizer_model("gpt2")
        writer.add_tokenizer_pre("smollm" if name == "llama" else "qwen2")
        writer.add_token_list(TOKENS)
        writer.add_token_merges(["a b"])
        writer.add_eos_token_id(TOKENS.index(END))
        architecture = next(a for a, known in gguf.MODEL_ARCH_NAMES.items() if known == name)
        names = gguf.get_tensor_name_map(architecture, self.layers)
        for stored, values in self._with_stacked_experts().items():
            writer.add_tensor(str(names.get_name(stored, (".weight", ".bias"))), values)
        finish(writer)

    def _with_stacked_experts(self) -> dict[str, Values]:
        tensors = self.tensors()
        for name in [name for name in tensors if ".experts.0." in name]:
            each = (name.replace(".experts.0.", f".experts.{n}.") for n in range(self.experts))
            stack = np.stack([tensors.pop(expert) for expert in each])
            tensors[name.replace(".experts.0.", ".experts.")] = stack
        return tensors


def _save_tokenizer(folder: Path) -> None:
    from tokenizers import Tokenizer, decoders, models, pre_tokenizers

    tokenizer = Tokenizer(models.BPE({token: n for n, token in enumerate(TOKENS)}, [("a", "b")]))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    tokenizer.add_special_tokens([END])
    tokenizer.save(str(folder / "tokenizer.json"))
    settings = {"tokenizer_class": "PreTrainedTokenizerFast", "eos_token": END}
    (folder / "tokenizer_config.json").write_text(json.dumps(settings))
