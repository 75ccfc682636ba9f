"""How SGLang budgets GPU memory. Read from the source of 0.5.3 and 1.0."""

from dataclasses import dataclass

from load_doctor.tools.engines.memory import Batch, MemoryUse
from load_doctor.tools.engines.parsed import ParsedCommand
from load_doctor.tools.engines.versions import since
from load_doctor.tools.host.gpu import Gpu

_REDUNDANT = "--ep-num-redundant-experts"
# Up to so many GiB: the prefill chunk, and the largest graphed batch below TP 4 and from TP 4.
_DEFAULTS = ((20, 2048, 8, 8), (35, 2048, 16, 80), (60, 4096, 32, 160), (160, 8192, 256, 512))


def _defaults(gpu: Gpu | None) -> tuple[int, int, int]:
    gib = gpu.total / (1 << 30) if gpu else 0
    return next((row[1:] for row in _DEFAULTS if gib < row[0]), (16384, 512, 512))


@dataclass(frozen=True)
class SglangMemory(MemoryUse):
    chunk: int = 0

    def default_batch(self, gpu: Gpu | None, context: int) -> Batch:
        chunk, graphed, _ = _defaults(gpu)
        return Batch(graphed, chunk)

    def automatic_fraction(self, gpu: Gpu, tp: int, pp: int, attention_dp: int) -> float:
        """It reserves MiB for activations, CUDA graphs and communication, and takes the rest."""
        chunk, *graphed = _defaults(gpu)
        batch, total = graphed[tp >= 4], gpu.total >> 20
        reserved = 512 + 1.5 * max(self.chunk or chunk, 2048) + 2 * batch + 128 * tp * pp
        if attention_dp > 1:
            reserved += batch * attention_dp * (4.5 if batch > 300 else 3)
        return round(1 - max(reserved, 10240 if total > 60 << 10 else 0) / total, 3)


def memory_use(call: ParsedCommand, version: str | None) -> SglangMemory:
    return SglangMemory(
        fp8_cache="fp8_e4m3",
        chunk=call.number("batched_tokens"),
        # --mamba-full-memory-ratio is 0.9 by default.
        state_share=0.9 / 1.9 if since(version, "0.5.4") else 0,
        redundant_experts=max(0, call.syntax.size(call.value(_REDUNDANT) or "") or 0),
        redundant_flag=_REDUNDANT,
    )
