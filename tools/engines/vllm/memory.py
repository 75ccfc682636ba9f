"""How vLLM budgets GPU memory. Each release named here is the first whose source does so."""

import re
from dataclasses import dataclass

from load_doctor.tools.engines.memory import Batch, MemoryUse
from load_doctor.tools.engines.parsed import ParsedCommand
from load_doctor.tools.engines.versions import since
from load_doctor.tools.host.gpu import Gpu

GIB = 1 << 30
_COUNT_GRAPHS = "VLLM_MEMORY_PROFILER_ESTIMATE_CUDAGRAPHS"


@dataclass(frozen=True, eq=False, repr=False)
class VllmMemory(MemoryUse):
    version: str | None = None

    def default_batch(self, gpu: Gpu | None, context: int) -> Batch:
        if not since(self.version, "0.8"):
            # Without chunked prefill, which long contexts turn on, a batch holds a whole prompt.
            return Batch(256, max(2048, context if context <= 32768 else 0))
        if gpu is None or gpu.total < 70 * GIB or "a100" in gpu.name.lower():
            return Batch(256, 2048)
        largest = gpu.total >= 160 * GIB and since(self.version, "0.28")
        return Batch(1024, 16384 if largest else 8192)


def memory_use(call: ParsedCommand, version: str | None) -> VllmMemory:
    asked = call.command.environ().get(_COUNT_GRAPHS) if since(version, "0.18") else None
    unified = call.named("--disable-hybrid-kv-cache-manager")
    redundant = re.search(r"num[-_]redundant[-_]experts\W+(\d{1,6})", " ".join(call.command.argv))
    return VllmMemory(
        version=version,
        sorts_logits=not since(version, "0.17"),
        graphs_in_budget=asked != "0" if asked else since(version, "0.21"),
        groups_layers=since(version, "0.9.1") and not (unified and not unified.negated),
        pads_groups_up_to=1.5 if since(version, "0.18") else 1.25 if since(version, "0.12") else 1,
        batches_in_flight=2 if since(version, "0.26") else 1,
        reports_concurrency=since(version, "0.21"),
        state_for_each_sequence=since(version, "0.18"),
        measured=since(version, "0.19") and not since(version, "0.20"),
        redundant_experts=int(redundant[1]) if redundant else 0,
    )
