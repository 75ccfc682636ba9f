"""The KV cache of one rank: its pages, and how requests fill them."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import ceil

from load_doctor.knowledge.sizing.launch import Launch
from load_doctor.knowledge.sizing.layers import Layer

LONGEST = 1 << 26
KERNEL_BLOCK = 16


@dataclass(frozen=True, eq=False, repr=False)
class Cache:
    launch: Launch
    layers: Sequence[Layer]
    bound: bool = False
    """Leave out all padding and state, so that each need is a lower bound."""
    share: float = 1
    """The part of these layers that the rank holds."""

    @cached_property
    def token_bytes(self) -> float:
        """In one attention layer."""
        launch, model = self.launch, self.launch.model
        heads = max(1, model.shape.kv_heads // launch.layout.attention_tp)
        values = model.latent or heads * (model.shape.head_dim + model.value_dim)
        # Sparse attention also caches an 8-bit index key.
        index = model.shape.integer("index_head_dim") if model.latent and not self.bound else 0
        return values * self._width + index

    @property
    def _width(self) -> float:
        dtype, model = self.launch.cache_dtype, self.launch.model
        if dtype == "auto":
            # A quantized checkpoint may ask for a quantized cache.
            asks = self.bound and model.quantization and model.quantization.covers_cache
            return 0.5 if asks else model.value_width
        if dtype in ("bfloat16", "bf16", "float16"):
            return 2
        return 1 if dtype.startswith(("fp8", "int8")) or not self.bound else 0.25

    @cached_property
    def _state_bytes(self) -> float:
        """In one recurrent layer, for one request."""
        model, recurrent = self.launch.model, any(layer.recurrent for layer in self.layers)
        whole = model.mixer.state * model.value_width if recurrent and not self.bound else 0
        return whole / self.launch.layout.attention_tp

    @cached_property
    def _counts(self) -> tuple[int, int, int]:
        """The full-attention, sliding and recurrent layers that have a cache of their own."""
        kinds = [layer.attention for layer in self.layers if not layer.shares_cache]
        full, sliding = kinds.count("full"), kinds.count("sliding")
        if full and not (self.bound or self.launch.traits.memory.groups_layers):
            full, sliding = full + sliding, 0
        return full, sliding, sum(layer.recurrent for layer in self.layers if self._state_bytes)

    @cached_property
    def _is_pooled(self) -> bool:
        """Whether all kinds of layer draw pages of one size from one pool, as in vLLM."""
        return self.launch.traits.cache_holds_context and not self.bound

    @cached_property
    def _group(self) -> int:
        """Layers are pooled in groups of this size, and the last group of each kind is padded."""
        counts = [count for count in self._counts if count] or [1]
        near = max(counts) < min(counts) * self.launch.traits.memory.pads_groups_up_to
        return 1 if not self._is_pooled else max(counts) if near else min(counts)

    @cached_property
    def _padded(self) -> list[int]:
        return [ceil(count / self._group) * self._group for count in self._counts]

    @cached_property
    def _block(self) -> int:
        """Tokens in a page. Beside recurrent layers, a page grows until it holds their state."""
        launch = self.launch
        usual = 128 if launch.on_cpu and not launch.model.latent else KERNEL_BLOCK
        given = launch.facts.call.syntax.size(launch.facts.call.value("--block-size") or "") or 0
        block = given if given > 0 else usual if launch.traits.current or not self.bound else 1
        if not (self._is_pooled and self.token_bytes):
            return block
        return max(block, KERNEL_BLOCK * ceil(self._state_bytes / KERNEL_BLOCK / self.token_bytes))

    @cached_property
    def _page(self) -> float:
        return self._block * self.token_bytes or self._state_bytes

    @cached_property
    def _in_flight(self) -> int:
        """Tokens being computed, which a sliding layer holds on top of its window."""
        launch = self.launch
        if self.bound:
            return launch.facts.call.number("batched_tokens") if launch.traits.current else 0
        batches = launch.traits.memory.batches_in_flight
        return launch.batch.tokens * (max(batches, launch.layout.pp) if batches > 1 else 1)

    def _held(self, context: int, requests: int) -> float:
        full, sliding, recurrent = self._padded
        window = min(context, self.launch.model.window - 1 + ceil(self._in_flight / requests))
        # A window may start in the middle of a page.
        windowed = ceil(window / self._block) + (not self.bound)
        pages = full * ceil(context / self._block) + sliding * windowed
        state = recurrent * (self._page if self._is_pooled else self._state_bytes)
        return requests * (pages * self._page + state) * self.share

    def needed(self, context: int, requests: int = 1) -> float:
        """The bytes that hold so many requests of that length at once."""
        full, sliding, _ = self._counts
        # The pool keeps one block back.
        exact = self.launch.traits.current and not sliding
        reserved = (full * exact if self.bound else self._group) * self._page * self.share
        return round(self._held(context, requests) + reserved)

    def longest_context(self, size: float, requests: int = 1) -> int:
        lengths = range(LONGEST)
        return max(0, bisect_right(lengths, size, key=lambda n: self.needed(n, requests)) - 1)

    def most_requests(self, size: float, context: int) -> int:
        return bisect_right(range(1, LONGEST), size, key=lambda n: self.needed(context, n))

    def blocks(self, size: float) -> int:
        return int(max(0, size) // (self._group * self._page or 1))

    def tokens(self, size: float) -> int:
        """The size in tokens that the engine would log."""
        use, context = self.launch.traits.memory, self.launch.context
        full, sliding, recurrent = self._padded
        if use.reports_concurrency and context and (one := self._held(context, 1)):
            return int(self.blocks(size) * self._group * self._page / one * context)
        if recurrent and not self._is_pooled:
            size, recurrent = size * (1 - use.state_share), 0
        return int(max(0, size) // ((full + sliding + recurrent) * self._page or 1)) * self._block
