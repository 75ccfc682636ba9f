"""Operators on the engine's flags and environment variables."""

from collections.abc import Iterable

from load_doctor.tools.domain.change import EditArgs
from load_doctor.tools.domain.findings import Fix, Safety


def edit_args(
    summary: str, remove: Iterable[str] = (), add: Iterable[str] = (), safety: Safety = "safe"
) -> Fix:
    change = EditArgs(remove=list(remove), add=list(add))
    return Fix(kind="args", safety=safety, summary=summary, changes=[change])
