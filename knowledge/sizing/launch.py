"""A launch's parallel layout and memory settings, as a value that searches can vary."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property
from math import ceil

from load_doctor.knowledge.sizing.divisibility import Violation, violations
from load_doctor.knowledge.sizing.layout import Layout
from load_doctor.knowledge.sizing.model import Model
from load_doctor.knowledge.sizing.weights import Weights, weights_of
from load_doctor.tools.domain.change import Change, SetEnv
from load_doctor.tools.engines.memory import Batch
from load_doctor.tools.engines.traits import Traits
from load_doctor.tools.facts import Facts
from load_doctor.tools.host.gpu import Gpu

GIB = 1 << 30
CACHE_VARIABLE = "VLLM_CPU_KVCACHE_SPACE"
_OTHER_HOSTS = re.compile(r"--(data-parallel-(?!size$)|headless|use-ray)")


@dataclass(frozen=True)
class Corrections:
    """How far the estimate is known to be off for this model on these GPUs."""

    weights: float = 1
    """A factor."""
    in_budget: float = 0
    """Bytes by which the KV cache is smaller."""
    on_top: float = 0
    """Bytes more that the warm-up needs after the cache is allocated."""


@dataclass(frozen=True, eq=False, repr=False)
class Launch:
    model: Model
    weigh: Callable[[], Weights]
    """Cached and shared between variants, because it reads every tensor's header."""
    traits: Traits
    layout: Layout
    context: int
    """0 when it is unknown, or when the engine is told to fit it to the memory."""
    fraction: float | None
    cache_bytes: int | None
    """The size of each rank's KV cache, when the command fixes it."""
    cache_dtype: str
    gpus: tuple[Gpu, ...]
    sequences: int = 0
    """The most requests in a batch; 0 for the engine's default."""
    corrections: Corrections = Corrections()

    @classmethod
    def of(cls, facts: Facts) -> "Launch | None":
        if (traits := facts.traits) is None:
            return None
        call, model = facts.call, Model(facts)
        return cls(
            model,
            cache(lambda: weights_of(model)),
            traits,
            Layout.of(call, traits),
            _context(model),
            _fraction(facts) if call.argument("memory_fraction") else traits.default_fraction,
            _cache_bytes(facts, traits),
            call.get("kv_dtype") or "auto",
            facts.machine.gpus.visible if facts.device == "cuda" else (),
            call.number("max_seqs"),
        )

    @property
    def facts(self) -> Facts:
        return self.model.facts

    @property
    def on_cpu(self) -> bool:
        return self.facts.device == "cpu"

    @property
    def leaves_this_host(self) -> bool:
        """Whether some ranks may run on devices that cannot be counted from here."""
        call = self.facts.call
        return call.get("executor") not in (None, "mp", "uni") or any(
            _OTHER_HOSTS.match(argument.name) for argument in call.arguments
        )

    @property
    def local_ranks(self) -> int:
        return ceil(self.layout.ranks / self.layout.nodes)

    @cached_property
    def gpu(self) -> Gpu | None:
        """The one with the least room among those in use; None if any has no known size."""
        used = self.gpus[: self.local_ranks]
        known = used and all(gpu.total for gpu in used)
        return min(used, key=lambda gpu: (gpu.free, gpu.total)) if known else None

    @cached_property
    def batch(self) -> Batch:
        default = self.traits.memory.default_batch(self.gpu, self.context)
        tokens = self.facts.call.number("batched_tokens", default.tokens)
        return Batch(min(self.sequences or default.sequences, tokens), tokens)

    @property
    def sizes_cache_by_variable(self) -> bool:
        """On a CPU, VLLM_CPU_KVCACHE_SPACE (whole GiB) takes precedence over the flag."""
        call = self.facts.call
        is_set = call.command.environ().get(CACHE_VARIABLE)
        return self.on_cpu and bool(is_set or not call.flag_for("kv_bytes"))

    def has_flag(self, fragments: tuple[str, ...]) -> bool:
        names = [argument.name for argument in self.facts.call.arguments]
        return any(fragment in name for name in names for fragment in fragments)

    def violations(self) -> list[Violation]:
        found = violations(self.model, self.layout, self.traits)
        if not self.has_flag(self.traits.reshaping_flags):
            return found
        # vLLM checks the heads before it looks at any of those flags.
        basic = "heads-not-divisible" if self.traits.vocab_multiple else None
        return [replace(v, certain=v.certain and v.code == basic) for v in found]

    def changes_from(self, old: "Launch") -> list[Change]:
        call, changes = self.facts.call, list[Change]()
        values = {
            name: new
            for name, was, new in (
                ("context", old.context, self.context),
                ("memory_fraction", old.fraction, self.fraction),
                ("kv_bytes", old.cache_bytes, self.cache_bytes),
                ("kv_dtype", old.cache_dtype, self.cache_dtype),
                ("max_seqs", old.sequences, self.sequences),
            )
            if new != was
        }
        if "kv_bytes" in values and self.sizes_cache_by_variable:
            del values["kv_bytes"]
            whole = str(ceil((self.cache_bytes or 0) / GIB))
            changes.append(SetEnv(name=CACHE_VARIABLE, value=whole))
        if self.layout != old.layout:
            changes.append(self.layout.edit(call, self.traits))
        if values:
            changes.append(call.setting(**values))
        if self.gpus != old.gpus:
            chosen = ",".join(str(gpu.index) for gpu in self.gpus)
            gpus = self.facts.machine.gpus
            changes.append(SetEnv(name=gpus.chosen_by, value=chosen))
            if gpus.order_is_guessed:
                changes.append(SetEnv(name="CUDA_DEVICE_ORDER", value="PCI_BUS_ID"))
        return changes


def _context(model: Model) -> int:
    facts, call, config = model.facts, model.facts.call, model.shape.config
    limit = facts.engine.loader.context_limit(config) or 0
    if call.argument("context"):
        asked = call.number("context")
        unlimited = call.command.environ().get(facts.engine.loader.allow_long_context or "")
        return asked if unlimited or not limit else min(asked, limit)
    rope = config.get("rope_scaling") or config.get("rope_parameters")
    kind = (rope.get("rope_type") or rope.get("type")) if isinstance(rope, dict) else None
    original = facts.shape.integer("original_max_position_embeddings")
    return original if kind in ("longrope", "su") else limit


def _fraction(facts: Facts) -> float | None:
    with suppress(ValueError):
        value = float(facts.call.get("memory_fraction") or "")
        return value if 0 < value <= 1 else None
    return None


def _cache_bytes(facts: Facts, traits: Traits) -> int | None:
    if not traits.cache_holds_context:
        return None
    variable = facts.call.command.environ().get(CACHE_VARIABLE, "").strip()
    if facts.device == "cpu" and re.fullmatch(r"\d{1,9}", variable):
        # Older releases read 0 as "choose a size".
        return int(variable) * GIB if int(variable) or traits.current else None
    return facts.call.number("kv_bytes") or None
