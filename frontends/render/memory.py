"""The memory of a launch, as a bar for each GPU."""

from collections.abc import Iterator
from itertools import accumulate, groupby

from rich.text import Text

from load_doctor.tools.domain.memory import GpuMemory, MemoryReport
from load_doctor.tools.units import size

WIDTH = 40
# Each part has a character of its own, so that the bar reads without colour too.
_PARTS = {
    "others": ("x", "red", "other processes"),
    "weights": ("#", "blue", "weights"),
    "working": ("+", "yellow", "working"),
    "kv_cache": ("=", "green", "KV cache"),
}


def memory_lines(memory: MemoryReport, indent: int) -> Iterator[Text]:
    """GPUs that are filled alike share a line."""
    if not memory.gpus:
        return
    for _, group in groupby(memory.gpus, key=lambda gpu: (_bar(gpu).plain, gpu.total)):
        first, *rest = group
        label = f"gpu{first.index}" + "".join(f",{gpu.index}" for gpu in rest)
        if rest and [gpu.index - first.index for gpu in rest] == list(range(1, len(rest) + 1)):
            label = f"gpu{first.index}-{rest[-1].index}"
        used = sum(getattr(first, part) for part in _PARTS)
        figure = f" {size(used)} of {size(first.total)}", "red" if used > first.total else ""
        yield Text.assemble((f"{label:<{indent}} ", "bold"), _bar(first), figure)
    fullest = max(memory.gpus, key=lambda gpu: gpu.weights + gpu.others)
    for part, (mark, colour, name) in _PARTS.items():
        if amount := getattr(fullest, part):
            tokens = f", {memory.kv_tokens:,} tokens" if part == "kv_cache" else ""
            yield Text.assemble(
                " " * (indent + 2), (mark, colour), f" {name} {size(amount)}{tokens}"
            )


def _bar(gpu: GpuMemory) -> Text:
    sums = accumulate(getattr(gpu, part) for part in _PARTS)
    bar = Text("[")
    for total, (mark, colour, _) in zip(sums, _PARTS.values(), strict=True):
        bar.append(mark * (min(WIDTH, round(WIDTH * total / gpu.total)) + 1 - len(bar)), colour)
    return bar.append(" " * (WIDTH + 1 - len(bar)) + ("]" if total <= gpu.total else ">"))
