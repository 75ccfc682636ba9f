"""The table of `doctor plan`."""

import shlex
from collections import Counter
from collections.abc import Iterator

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from load_doctor.agent.gpu_plan import Layouts
from load_doctor.render.terminal import copyable, finding_parts, labelled
from load_doctor.tools.units import size

SHOWN = 8


def layout_parts(result: Layouts) -> Iterator[RenderableType]:
    limit = f", context up to {result.context_limit:,}" if result.context_limit else ""
    yield labelled("model", f"{result.model}: {size(result.weights_bytes)} of weights{limit}")
    yield labelled("gpus", ", ".join(f"{n} x {name}" for name, n in Counter(result.gpus).items()))
    for finding in result.findings:
        yield from finding_parts(finding)
    if result.layouts:
        yield from (Text(), _table(result), Text())
        yield copyable("run", shlex.join(result.layouts[0].command))
    for note in result.notes:
        yield labelled("note", note)


def _table(result: Layouts) -> Table:
    table = Table("layout", box=None, pad_edge=False)
    for heading in ("GPUs", "weights/GPU", "KV cache/GPU", "longest context"):
        table.add_column(heading, justify="right")
    for option in result.layouts[:SHOWN]:
        servers = f" ({option.servers} servers)" if option.servers > 1 else ""
        sizes = (size(option.weights_bytes), size(option.cache_bytes))
        table.add_row(option.name + servers, str(option.gpus), *sizes, f"{option.context:,}")
    if len(result.layouts) > SHOWN:
        table.add_row(f"{len(result.layouts) - SHOWN} more in --json", style="dim")
    return table
