"""From a log, an issue or an environment dump to a `Report`."""

import re

from load_doctor.tools.errors import DoctorError
from load_doctor.tools.report.model import Report, RootError
from load_doctor.tools.report.source import label, pieces
from load_doctor.tools.secrets import printable


def read_file(source: str) -> Report:
    """Read a path, or standard input for `-`."""
    report = read_text("".join(pieces(source)))
    if not report.text:
        raise DoctorError(f"{label(source)} is empty")
    return report


def read_text(text: str) -> Report:
    text = printable(text[-500_000:]).strip()
    found = re.search(r"\b(\w*(?:Error|Exception)): (.*)", text)
    return Report(text=text, error=RootError(type=found[1], message=found[2]) if found else None)
