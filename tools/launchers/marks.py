"""The line of a launch file that a finding is about, and the comments that silence it there."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from load_doctor.tools.domain.findings import Finding, Location
from load_doctor.tools.text import decode

if TYPE_CHECKING:
    from load_doctor.tools.launchers.form import Form

_COMMENT = r"#\s*doctor:\s*ignore\[([^\]]*)\]"
_SUBJECT = r"(?:command|environment): (-*\w[\w.-]*)"


def located(finding: Finding, form: Form) -> Finding:
    """Moves a finding from the first line of its launch to the flag or variable that it cites."""
    if finding.location not in (None, form.launch.location):
        return finding
    subjects = [found[1] for line in finding.evidence if (found := re.match(_SUBJECT, line))]
    for subject in subjects:
        variable = form.launch.env.get(subject)
        words = [word for word in form.launch.words if word.value.partition("=")[0] == subject]
        for word in (variable.word if variable else None, *reversed(words)):
            if word and word.span and word.span.text.path:
                place = Location(path=str(word.span.text.path), line=word.span.line)
                return finding.model_copy(update={"location": place})
    return finding


def is_silenced(finding: Finding, form: Form) -> bool:
    """By a comment on its own line or the launch's first, or on comment lines just above either.

    The first line counts because a continued shell line cannot hold a comment.
    """
    places = filter(None, (located(finding, form).location, form.launch.location))
    return any(finding.code in _codes(form, place) for place in places)


def _codes(form: Form, place: Location) -> Iterator[str]:
    stored = form.files.read.get(Path(place.path), b"")
    lines = (
        decode(stored).split("\n")[: place.line] if b"ignore[" in stored.replace(b"\0", b"") else []
    )
    for distance, line in enumerate(reversed(lines)):
        if distance and not line.lstrip().startswith("#"):
            return
        for codes in re.findall(_COMMENT, line):
            yield from re.findall(r"[\w-]+", codes)
