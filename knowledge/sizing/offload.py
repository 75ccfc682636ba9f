"""How many layers of a GGUF model llama.cpp can keep on the GPUs."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from load_doctor.knowledge.models.gguf_model import GgufModel
from load_doctor.tools.host.gpu import Gpu

MICRO_BATCH = 512
GPU_RUNTIME = 3 << 28
"""Assumed for each GPU: the driver's reserve, the CUDA context and the kernels."""
CACHE_WIDTHS = {"f32": 4, "f16": 2, "bf16": 2, "q8_0": 34 / 32, "q5_1": 24 / 32, "q5_0": 22 / 32}
CACHE_WIDTHS |= {"q4_1": 20 / 32, "q4_0": 18 / 32, "iq4_nl": 18 / 32}


@dataclass(frozen=True)
class GgufSizes:
    weights: tuple[float, ...]
    """In the order in which llama.cpp offloads: the output layer, then from the last layer down."""
    cached: tuple[int, ...]
    """Values that each of those caches for a token."""
    embeddings: float
    """These stay on the host."""
    compute: int
    """A micro-batch's logits and widest activations, in float32."""

    @classmethod
    def of(cls, model: GgufModel) -> "GgufSizes":
        sizes = Counter[int | str]()
        for name, tensor in model.tensors.items():
            block = re.match(r"blk\.(\d+)\.", name)
            place = int(block[1]) if block else "input" if "token_embd" in name else "output"
            sizes[place] += tensor.end - tensor.start
        embedding = model.tensors.get("token_embd.weight")
        if embedding and "output.weight" not in model.tensors:
            # A tied output matrix is a copy of the embeddings.
            sizes["output"] += embedding.end - embedding.start
        layers = sorted((place for place in sizes if isinstance(place, int)), reverse=True)
        vocab, width = embedding.shape[0] if embedding else 0, model.number("feed_forward_length")
        return cls(
            (sizes["output"], *(sizes[layer] for layer in layers)),
            (0, *(_cached(model, layer) for layer in layers)),
            sizes["input"],
            4 * MICRO_BATCH * (max(vocab, 3 * width) + 2 * model.number("embedding_length")),
        )

    def scaled(self, factor: float) -> "GgufSizes":
        """The same model in another quantization."""
        weights = tuple(size * factor for size in self.weights)
        return replace(self, weights=weights, embeddings=self.embeddings * factor)

    def caches(self, tokens: int, cache_type: str) -> list[float]:
        padded = -(-tokens // 256) * 256
        return [values * padded * CACHE_WIDTHS[cache_type] for values in self.cached]

    def offloaded(self, gpus: Sequence[Gpu], tokens: int, cache_type: str) -> int:
        """The value for --n-gpu-layers. A layer takes its cache with it."""
        needs = [
            sum(pair) for pair in zip(self.weights, self.caches(tokens, cache_type), strict=True)
        ]
        room: float = sum(max(0, gpu.total - GPU_RUNTIME - self.compute) for gpu in gpus)
        # Layers are not split, so each further GPU may be left with a gap of one.
        room -= max(0, len(gpus) - 1) * max(needs)
        return sum(total <= room for total in accumulate(needs))


def _cached(model: GgufModel, layer: int) -> int:
    """Sliding-window layers are counted in full, which errs on the safe side."""
    if model.number("attention.key_length_mla"):
        return model.head_size("key")
    heads = model.metadata.get(model.key("attention.head_count_kv"))
    if isinstance(heads, list | tuple):
        heads = heads[layer] if layer < len(heads) else 0
    elif type(heads) is not int:
        heads = model.number("attention.head_count")
    attends = f"blk.{layer}.attn_output.weight" in model.tensors
    return attends * int(heads) * (model.head_size("key") + model.head_size("value"))
