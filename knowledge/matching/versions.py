"""Whether the versions in a report lie in a range that a case states."""

import re
from contextlib import suppress

from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.utils import canonicalize_name

from load_doctor.tools.domain.report import Report
from load_doctor.tools.engines.versions import release

_RANGE = re.compile(r"([A-Za-z][\w.-]*)?\s*((?:[<>=!~]=?\s*[\w.*]+\s*,?\s*(?![A-Za-z]))+)")


def within(ranges: str | None, report: Report) -> bool | None:
    """None when the report does not state the version. A bare range is about the engine."""
    verdicts = []
    for name, specifiers in _RANGE.findall(ranges or ""):
        about_engine = not name or name.lower() == report.engine
        stated = report.version if about_engine else report.packages.get(canonicalize_name(name))
        # llama.cpp numbers its builds b1234.
        if version := release((stated or "").removeprefix("b")):
            with suppress(InvalidSpecifier):
                allowed = SpecifierSet(re.sub(r"(?<=[<>=])\s*b", "", specifiers).strip(", "))
                verdicts.append(allowed.contains(version, prereleases=True))
    return any(verdicts) if verdicts else None
