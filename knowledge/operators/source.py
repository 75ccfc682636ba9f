"""A patch to the engine's installed source."""

from load_doctor.tools.domain.change import PatchSource
from load_doctor.tools.domain.findings import Fix


def patch_source(summary: str, path: str, old: str, new: str) -> Fix:
    change = PatchSource(path=path, old=old, new=new)
    return Fix(kind="source", safety="risky", summary=summary, changes=[change])
