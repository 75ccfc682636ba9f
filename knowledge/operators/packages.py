"""Operators on the packages of the engine's environment."""

from load_doctor.knowledge.operators import operator
from load_doctor.tools import units
from load_doctor.tools.domain.change import ChangePackages, PatchSource
from load_doctor.tools.domain.findings import Fix
from load_doctor.tools.facts import Facts


@operator
def install_packages(facts: Facts, requirements: list[str]) -> list[Fix]:
    """Install PEP 508 requirements, such as transformers<5, in the engine's environment."""
    summary, change = f"Install {units.some(requirements)}", ChangePackages(install=requirements)
    return [Fix(kind="package", safety="risky", summary=summary, changes=[change])]


def patch_source(summary: str, path: str, old: str, new: str) -> Fix:
    change = PatchSource(path=path, old=old, new=new)
    return Fix(kind="source", safety="risky", summary=summary, changes=[change])
