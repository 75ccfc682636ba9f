"""The table of `doctor plan`."""

import shlex
from collections import Counter
from collections.abc import Iterator

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from load_doctor.agent.gpu_plan.answer import Layouts, Option
from load_doctor.render.terminal import copyable, finding_parts, labelled, plain
from load_doctor.tools.units import size

SHOWN = 8


def layout_parts(result: Layouts) -> Iterator[RenderableType]:
    limit = f", context up to {result.context_limit:,}" if result.context_limit else ""
    yield labelled("model", f"{result.model}: {size(result.weights_bytes)} of weights{limit}")
    if result.gpus:
        yield labelled("gpus", ", ".join(f"{n} x {gpu}" for gpu, n in Counter(result.gpus).items()))
    for finding in result.findings:
        yield from finding_parts(finding)
    if result.layouts:
        yield from (Text(), _table(result), Text())
    for number, option in enumerate(result.layouts[:SHOWN], 1):
        yield copyable("run" if number == 1 else f"or {number}", shlex.join(option.command))
    for note in result.notes:
        yield labelled("note", note)
    for alternative in result.alternatives:
        yield labelled("instead", f"{alternative.summary}:")
        yield copyable("", shlex.join(alternative.layout.command))


def _table(result: Layouts) -> Table:
    rows = [_row(option, bool(result.gpus)) for option in result.layouts[:SHOWN]]
    table = Table("", box=None, pad_edge=False)
    for place, heading in enumerate(rows[0]):
        table.add_column(heading, justify="right" if place else "left", overflow="fold")
    for number, row in enumerate(rows, 1):
        table.add_row(str(number), *map(plain, row.values()))
    if len(result.layouts) > SHOWN:
        table.add_row("", f"{len(result.layouts) - SHOWN} more in --json", style="dim")
    return table


def _row(option: Option, same_gpus: bool) -> dict[str, str]:
    served = {"context": f"{option.context:,}", "at once": f"{option.concurrency:,}"}
    if option.layers:
        return {
            "file": option.name,
            "GPU layers": f"{option.gpu_layers} of {option.layers}",
            "on GPUs": size(option.weights_bytes + option.cache_bytes),
            "on host": size(option.host_bytes or 0),
        } | served
    return {
        "layout": option.name + (f" ({option.servers} servers)" if option.servers > 1 else ""),
        "GPUs": str(option.gpus) if same_gpus else option.hardware,
        "weights/GPU": size(option.weights_bytes),
        "KV cache/GPU": size(option.cache_bytes),
    } | served
