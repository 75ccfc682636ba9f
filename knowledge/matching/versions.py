"""Whether the versions in a report lie in a range that a case states."""

import re

from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.utils import canonicalize_name
from packaging.version import InvalidVersion, Version

from load_doctor.tools.domain.report import Report

_RANGE = re.compile(r"([A-Za-z][\w.-]*)?\s*((?:[<>=!~]=?\s*[\w.*]+\s*,?\s*(?![A-Za-z]))+)")


def within(ranges: str | None, report: Report) -> bool | None:
    """None when the report does not state the version. A bare range is about the engine."""
    verdicts = []
    for name, specifiers in _RANGE.findall(ranges or ""):
        about_engine = not name or name.lower() == report.engine
        stated = report.version if about_engine else report.packages.get(canonicalize_name(name))
        try:
            # llama.cpp numbers its builds b1234.
            allowed = SpecifierSet(re.sub(r"(?<=[<>=])\s*b", "", specifiers).strip(", "))
            version = Version((stated or "").removeprefix("b"))
        except (InvalidSpecifier, InvalidVersion):
            continue
        # A build from a git checkout without tags reports 0.1.devN, which says nothing.
        if not (version.is_devrelease and version.release in {(0, 1), (0, 0, 0)}):
            verdicts.append(allowed.contains(version, prereleases=True))
    return any(verdicts) if verdicts else None
