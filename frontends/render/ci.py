"""Results of `check` for CI: GitHub's workflow commands, and SARIF 2.1.0."""

import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from load_doctor.agent.result import Result
from load_doctor.knowledge.rules import modules
from load_doctor.tools.domain.findings import Finding, Location
from load_doctor.tools.secrets import printable

NOT_CHECKED = "not-checked"
_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)


@dataclass(frozen=True)
class _Remark:
    code: str
    level: str
    text: str
    place: Location | None


def _remarks(result: Result, fails: bool) -> Iterator[_Remark]:
    """Its findings, and the reason if it fails the job without a proven error."""
    for finding in result.findings:
        level = "error" if finding.blocks_launch else "warning"
        # Only a file of the repository can be annotated, which a model's config.json seldom is.
        own = finding.location and _root() in Path(finding.location.path).parents
        yield _Remark(
            finding.code, level, _text(finding), finding.location if own else result.location
        )
    if fails and not any(finding.blocks_launch for finding in result.findings):
        gaps = [f"{each.aspect}: {each.why}" for each in result.coverage if not each.checked]
        text = "\n".join(["This launch could not be checked in full.", *result.notes, *gaps])
        yield _Remark(NOT_CHECKED, "warning", printable(text), result.location)


def _text(finding: Finding) -> str:
    fixes = [f"Fix ({fix.safety}): {fix.summary}" for fix in finding.fixes[:2]]
    return printable("\n".join([finding.cause, *finding.evidence, *fixes]))


def _root() -> Path:
    """GitHub reads paths from the repository's root, whichever folder the job runs in."""
    here = Path.cwd()
    return next((folder for folder in (here, *here.parents) if (folder / ".git").exists()), here)


def _relative(place: Location) -> str:
    return Path(os.path.relpath(place.path, _root())).as_posix()


def _escaped(text: str, reserved: str = "%\r\n") -> str:
    return "".join(quote(char) if char in reserved else char for char in text)


def annotations(result: Result, fails: bool) -> Iterator[str]:
    for remark in _remarks(result, fails):
        where = {"file": _relative(remark.place), "line": remark.place.line} if remark.place else {}
        named = {**where, "title": remark.code}
        listed = ",".join(key + "=" + _escaped(str(v), "%\r\n:,") for key, v in named.items())
        yield f"::{remark.level} {listed}::{_escaped(remark.text)}"


def sarif(results: Sequence[tuple[Result, bool]]) -> str:
    """Each result comes with whether it fails the job."""
    remarks = [remark for result, fails in results for remark in _remarks(result, fails)]
    meanings = {code: meaning for rule in modules() for code, meaning in rule.CODES.items()}
    meanings[NOT_CHECKED] = "The launch could not be checked in full."
    rules = [
        {"id": code, "shortDescription": {"text": meanings.get(code, code)}}
        for code in sorted({remark.code for remark in remarks})
    ]
    driver = {"name": "load-doctor", "version": version("load-doctor"), "rules": rules}
    run = {"tool": {"driver": driver}, "results": list(map(_sarif_result, dict.fromkeys(remarks)))}
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=1)


def _sarif_result(remark: _Remark) -> dict[str, Any]:
    # In a message, square brackets mark a link and braces a placeholder.
    text = remark.text.translate({ord("["): r"\[", ord("]"): r"\]", ord("{"): "{{", ord("}"): "}}"})
    result: dict[str, Any] = {
        "ruleId": remark.code,
        "level": remark.level,
        "message": {"text": text},
    }
    if place := remark.place:
        artifact = {"uri": quote(_relative(place)), "uriBaseId": "%SRCROOT%"}
        physical = {"artifactLocation": artifact, "region": {"startLine": max(1, place.line)}}
        result["locations"] = [{"physicalLocation": physical}]
    return result
