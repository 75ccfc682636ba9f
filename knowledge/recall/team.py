"""Validates a team's own case and installs it in DOCTOR_HOME."""

import re
from pathlib import Path
from typing import Any

import yaml

from load_doctor.knowledge.matching.case import Case
from load_doctor.knowledge.matching.library import load_cases, loaded, read_case
from load_doctor.knowledge.matching.signatures import match_cases
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.home import home, replacing
from load_doctor.tools.logs.read import read_text
from load_doctor.tools.secrets import printable

TEMPLATE = """\
title: The model share is not mounted
family: access
affected: any
signatures:
  - 'model share (?P<share>\\S+) is not mounted'
cause: The share {{ share }} is not mounted on this node.
fixes:
  - summary: Mount {{ share }}, then start the engine again.
    kind: other
    safety: manual
    command: sudo mount {{ share }}
sources: [https://wiki.example.com/model-share]
example: |
  OSError: model share /srv/models is not mounted
"""

# Masking secrets would corrupt a regex that mentions a token.
_PATTERNS = ("signatures", "context", "unless", "captures")


def _masked(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: item if key in _PATTERNS else _masked(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_masked(item) for item in value]
    return printable(value) if isinstance(value, str) else value


def add_case(source: Path, *, replace: bool) -> tuple[str, Case]:
    """Check the file and copy it to the home. Its name gives the code."""
    given = read_case(source)
    code = re.sub(r"[^a-z0-9]+", "-", source.stem.lower()).strip("-")
    if not code:
        raise DoctorError(f"{source}: the file's name is the case's code; use letters and digits")
    fields = _masked(given.model_dump(mode="json", exclude_defaults=True))
    with replacing(home() / "cases" / f"{code}.yaml") as scratch:
        text = yaml.safe_dump({"format": 1, **fields}, sort_keys=False, allow_unicode=True)
        scratch.write_text(text, encoding="utf-8")
        case = read_case(scratch)
        if not match_cases(read_text(case.example), [loaded(code, case, own=True)]):
            raise DoctorError(f"{source}: the signatures do not match the case's own example")
        if not replace and load_cases().get(code, case) != case:
            raise DoctorError(f"there is a case {code} already; rename the file, or pass --replace")
    return code, case
