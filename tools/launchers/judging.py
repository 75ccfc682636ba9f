"""Fits a finding to the launch that it is about: its place, its wording and its confidence."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from load_doctor.tools.domain.findings import Finding, Location

if TYPE_CHECKING:
    from load_doctor.tools.launchers.form import Form

_HOLD_WITH_ANY_FLAGS = ("heads-not-divisible",)
_MANUAL: dict[str, object] = {"safety": "manual", "changes": []}


def judged(form: Form, finding: Finding) -> Finding:
    """Adds the file location, and lowers the confidence if unknown values affect it."""
    in_launch = not finding.location or any(f.kind in ("args", "env") for f in finding.fixes[:1])
    where = (in_launch and form.launch.location) or finding.location
    update: dict[str, object] = {"location": _traced(form, finding) or where}
    unread = any(u.what.startswith("the variables") for u in form.unknown)
    token = unread or any("HF_TOKEN" in u.what for u in form.unknown)
    # llama.cpp also takes its address from variables.
    moved = form.has_unknown_flags or (unread and form.engine.package is None)
    defaulted = not form.elsewhere and any(unknown.matters for unknown in form.unknown)
    # A flag whose value is unknown was left out, so the rules saw its default.
    incomplete = form.has_unknown_flags and finding.code not in _HOLD_WITH_ANY_FLAGS
    if (
        (form.launch.partial and finding.severity == "error")
        or (finding.family == "memory" and defaulted)
        or (finding.code == "model-gated" and (token or form.elsewhere))
        or (finding.code == "container-unreachable" and moved)
        or (incomplete and finding.family in ("memory", "parallelism"))
    ):
        update |= {"confidence": "possible", "severity": "warning"}
    return _reworded(form, finding).model_copy(update=update)


def _reworded(form: Form, finding: Finding) -> Finding:
    if form.launch.wording is None and form.launch.editable:
        return finding
    say = form.launch.wording or str
    manual = {} if form.launch.editable else _MANUAL
    fixes = [f.model_copy(update={"summary": say(f.summary), **manual}) for f in finding.fixes]
    evidence = [say(line) for line in finding.evidence]
    return finding.model_copy(
        update={"cause": say(finding.cause), "evidence": evidence, "fixes": fixes}
    )


def _traced(form: Form, finding: Finding) -> Location | None:
    """For rendered manifests, the line in their sources of the flag that a finding quotes."""
    if (rendering := form.launch.rendering) is None:
        return None
    from load_doctor.tools.launchers import tracing

    quoted = re.findall(r"(-[\w-]+)[ =]([^\s,]+)", " ".join(finding.evidence))
    found = (tracing.location(rendering, form.files, *pair) for pair in quoted)
    return next(filter(None, found), form.launch.location)
