"""A LoRA adapter's matrices, beside the weights of the model that they are added to."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from load_doctor.knowledge.models.leftovers import is_leftover
from load_doctor.tools.checkpoint.checkpoint import Checkpoint
from load_doctor.tools.checkpoint.comparison import same_values
from load_doctor.tools.checkpoint.payload import floats
from load_doctor.tools.checkpoint.peft import PEFT_PREFIX
from load_doctor.tools.checkpoint.weights import Tensor, WeightFile
from load_doctor.tools.domain.service import Adapter
from load_doctor.tools.facts import Facts

CONFIG = "adapter_config.json"
WEIGHTS = tuple(f"adapter_model.{suffix}" for suffix in ("safetensors", "bin", "pt"))
# PEFT's names, then llama.cpp's.
_MATRIX = r"(.+?)(?:\.lora_(?:embedding_)?([AB])(?:\.weight)?|\.weight\.lora_([ab]))"
_LAYER = re.compile(r"(?:^|\.)(?:layers|h|blk|blocks)\.(\d+)\.(.+)")
_READS_HIDDEN = re.compile(r"(self_attn\.[qkv]|mlp\.(gate|up))_proj")
_WRITES_HIDDEN = re.compile(r"self_attn\.o_proj|mlp\.down_proj")
# The engines fuse or rename these, so a checkpoint need not store a tensor of the name.
_DERIVED = re.compile(r"expert|qkv|gate_up|base_layer|in_proj")
_WHOLE_COPY = r"\.(base_layer|original_module|modules_to_save(\.(?!weight)\w+)?)"
WRAPPER = re.compile(r"\._(orig_mod|\w+_wrapped_module)\b")
SAMPLED_TENSORS = 16


def _place(module: str) -> tuple[int | None, str]:
    """A module's layer and its name there. Prefixes differ between libraries, and are left out."""
    match = _LAYER.search(module)
    return (int(match[1]), match[2]) if match else (None, module.rpartition(".")[2])


@dataclass(frozen=True, eq=False, repr=False)
class Lora:
    facts: Facts
    adapter: Adapter
    stored: Checkpoint

    @property
    def settings(self) -> dict[str, Any]:
        return self.stored.document(CONFIG).data

    @property
    def is_lora(self) -> bool:
        """Whether it has a readable PEFT config, and that is LoRA's."""
        named = self.settings.get("peft_type") or "LORA"
        return bool(self.settings) and named == "LORA" and not self.stored.source.file

    @cached_property
    def file(self) -> str | None:
        if self.facts.engine.loader.uses_ggml:
            return self.stored.source.file
        return next((name for name in WEIGHTS if name in self.stored.files), None)

    @property
    def weights(self) -> WeightFile:
        return self.stored.header(self.file) if self.file else WeightFile("safetensors")

    @cached_property
    def modules(self) -> Mapping[str, Mapping[str, Tensor]]:
        """Each adapted module's matrices, under A and B."""
        found: dict[str, dict[str, Tensor]] = defaultdict(dict)
        for name, tensor in self.weights.tensors.items():
            if match := re.fullmatch(_MATRIX, name):
                found[match[1]][(match[2] or match[3]).upper()] = tensor
        return found

    @property
    def others(self) -> list[str]:
        """Tensors that are no LoRA matrix, apart from PEFT's copies of the base embeddings."""
        names = (name for name in self.weights.tensors if not re.fullmatch(_MATRIX, name))
        return [name for name in names if "base_layer" not in name]

    def is_redundant(self, file: str, name: str) -> bool:
        """Whether a tensor is a trainer's leftover, or a copy of one of the model's own."""
        # llama.cpp computes with the base model's RoPE factors, whatever an adapter holds.
        if is_leftover(name) or name.startswith("rope_"):
            return True
        tensor, model = self.stored.header(file).tensors[name], self.facts.checkpoint
        place = _place(re.sub(_WHOLE_COPY, "", name).removesuffix(".weight"))
        # A tied model stores its head as its embeddings.
        held = self._base.get(place) or self._base.get((None, "embed_tokens")) or ()
        return any(
            model.once(
                ("same values", self.stored.files[file].key, name, model.files[own.file].key, own),
                partial(same_values, self.stored.files[file], tensor, model.files[own.file], own),
            )
            for own in held
            if own and (place in self._base or place == (None, "lm_head"))
        )

    @cached_property
    def stored_ranks(self) -> set[int]:
        plain = (
            pair for name, pair in self.modules.items() if "expert" not in name and "A" in pair
        )
        return {pair["A"].shape[0] for pair in plain if len(pair["A"].shape) == 2}

    @property
    def rank(self) -> int:
        stated = [self.settings.get("r"), *(self.settings.get("rank_pattern") or {}).values()]
        return max([*(rank for rank in stated if type(rank) is int), *self.stored_ranks], default=0)

    def not_finite(self) -> str | None:
        """A module with NaN or infinite values, as a diverged training run leaves them."""
        step = max(1, len(self.modules) // SAMPLED_TENSORS)
        for name, pair in list(self.modules.items())[::step]:
            for tensor in pair.values():
                raw = self.stored.read(
                    tensor.file, tensor.start, min(1024, tensor.end - tensor.start)
                )
                if not all(map(math.isfinite, floats(tensor.dtype, raw))):
                    return name
        return None

    @cached_property
    def _base(self) -> Mapping[tuple[int | None, str], list[Tensor | None]]:
        """The model's modules. A quantized one, whose shape is packed, has None."""
        found = defaultdict(list)
        for name, tensor in self.facts.checkpoint.tensors.items():
            module, _, part = name.rpartition(".")
            packed = re.fullmatch(r"[IU]\d+|F4.*", tensor.dtype) or part != "weight"
            found[_place(module)].append(None if packed else tensor)
        return found

    def foreign_prefix(self) -> str | None:
        """The prefix of the adapter's layers, if a plain text model has none of that name."""
        if wrapped := next(filter(None, map(WRAPPER.search, self.modules)), None):
            return wrapped[0][1:]
        layers = (name.removeprefix(PEFT_PREFIX) for name in self.modules if ".layers." in name)
        own = {name.partition(".layers.")[0] for name in layers}
        base = {
            n.partition(".layers.")[0] for n in self.facts.checkpoint.tensors if ".layers." in n
        }
        plain = self.facts.generates and not self.facts.shape.prefix and base == {"model"}
        return f"{min(own)}.layers" if plain and own and not own & base else None

    def misfits(self) -> Iterator[str]:
        """The modules that the model lacks, or has in another shape."""
        complete = self.facts.checkpoint.complete and not self.facts.checkpoint.native
        names = {name.rpartition(".")[2] for _, name in self._base}
        last = max((layer for layer, _ in self._base if layer is not None), default=-1)
        for module, pair in self.modules.items():
            layer, name = _place(module)
            if pair.keys() != {"A", "B"}:
                yield f"{module}: only one of its two matrices is stored"
            elif len(pair["A"].shape) != 2 or len(pair["B"].shape) != 2:
                continue
            elif layer is not None and complete and 0 <= last < layer:
                yield f"{module}: the model's last layer is {last}"
            elif layer is not None and complete and name.rpartition(".")[2] not in names:
                fused = any(map(_DERIVED.search, [name, *names]))
                yield from [] if fused else [f"{module}: the model has no such module"]
            elif name != "token_embd":
                yield from self._misshapen(module, pair["B"].shape[0], pair["A"].shape[1])

    def _misshapen(self, module: str, rows: int, columns: int) -> Iterator[str]:
        (layer, name), shape = _place(module), self.facts.shape
        held = [t.shape for t in self._base.get((layer, name), ()) if t and len(t.shape) == 2]
        # Embeddings and GPT-2's layers are stored transposed.
        transposed = (layer is None or ".c_" in f".{name}") and (columns, rows) in held
        if held and (rows, columns) not in held and not transposed:
            yield f"{module}: {rows} x {columns}, and the model's is {held[0][0]} x {held[0][1]}"
        # Without the tensor's shape, the config still gives one side. A vision tower has its own.
        elif not held and shape.hidden and not shape.prefix and "vision_config" not in shape.config:
            for side, size in ((_READS_HIDDEN, columns), (_WRITES_HIDDEN, rows)):
                if side.fullmatch(name) and size != shape.hidden:
                    yield f"{module}: for a hidden size of {size}, not {shape.hidden}"


def loras(facts: Facts) -> list[Lora]:
    return [Lora(facts, a, facts.companions.load(a.path)) for a in facts.service.adapters]
