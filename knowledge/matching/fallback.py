"""What to suspect when no case matches, from the failing frames, the exception and its wording."""

import re
from functools import cache
from typing import NamedTuple

from pydantic import BaseModel, ConfigDict, TypeAdapter

from load_doctor.knowledge.matching.case import CaseFix
from load_doctor.knowledge.matching.fixes import suited_fixes
from load_doctor.knowledge.matching.library import read_yaml
from load_doctor.knowledge.matching.reasoning.places import own_frames, short_path
from load_doctor.knowledge.matching.template_functions import DATA, pip_name
from load_doctor.knowledge.matching.templates import render, template_values
from load_doctor.tools.domain.findings import Family, Finding
from load_doctor.tools.domain.report import Frame, Report
from load_doctor.tools.logs.observations import observations
from load_doctor.tools.logs.prose import narrates
from load_doctor.tools.logs.trouble import trouble_in

_DECAY = 0.75
"""Each frame weighs this fraction of the next inner one."""
_CLEAR_IN_WORDS = 5
"""The least weight of a lead that rests on the reporter's sentences alone."""
# Text that would match clues by accident: folder names, lists of supported values, stock advice.
_MISLEADING = re.compile(
    r"(?<![\w:/.])/(?!dev/)(?:[\w.@+-]+/)+|\[(?:'[\w.-]+', ){4}[^\]]*|Capture cuda graph failed: "
    r"|\[address=\S+, pid=\d+\]|llama runner"
    r"|(?:Possible solutions:|CUDA kernel errors might|You can suppress this|Set TORCH)[^\0]*"
)
_ENGINE_PACKAGES = {"vllm", "sglang", "tensorrt_llm", "text_generation_server", "llama_cpp"}

Clues = dict[str, float]


class Lead(BaseModel):
    """An entry of `data/fallback.yaml`, which explains the fields."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    code: str
    family: Family
    cause: str
    hang: bool = False
    type: Clues = {}
    wording: Clues = {}
    frame: Clues = {}
    report: Clues = {}
    fixes: list[CaseFix]


class Suspicion(NamedTuple):
    finding: Finding
    weight: float


@cache
def load_leads() -> list[Lead]:
    return TypeAdapter(list[Lead]).validate_python(read_yaml(DATA / "fallback.yaml"))


def suspect(report: Report) -> Suspicion | None:
    error = report.error
    trouble = trouble_in(report.prose)
    if error is None and trouble == "garbage":
        return None
    in_words = narrates(error, report.prose) if error else trouble == "failure"
    told = " ".join(observations(report.prose).failing)[:1500] if in_words else ""
    wording = _MISLEADING.sub("", told) or _wording(report)
    frames = own_frames(report)
    places = [f"{short_path(frame)}:{frame.function or ''}" for frame in frames[:8]]

    def weigh(lead: Lead) -> float:
        direct = (
            _sum(lead.type, (error.type or "") if error else "")
            + _sum(lead.wording, wording)
            + max((_sum(lead.frame, p) * _DECAY**i for i, p in enumerate(places)), default=0)
        )
        # Clues elsewhere in the report only add to a lead that the error itself supports.
        return direct + _sum(lead.report, report.text) if direct or lead.hang else 0

    leads = [lead for lead in load_leads() if lead.hang == (error is None and not told)]
    weight, lead = max(((weigh(lead), lead) for lead in leads), key=lambda pair: pair[0])
    if not weight or (error is None and told and weight < _CLEAR_IN_WORDS):
        return None
    return Suspicion(_finding(lead, report, wording, frames), weight)


def _wording(report: Report) -> str:
    if report.error is None:
        return "\n".join(report.text.split("\n")[-3:])[-1000:]
    messages = "\0".join(error.message[:500] for error in [report.error, *report.chained[:2]])
    return _MISLEADING.sub("", messages)


def _sum(clues: Clues, text: str) -> float:
    return sum(weight for clue, weight in clues.items() if re.search(clue, text, re.IGNORECASE))


def _library(wording: str, frames: list[Frame]) -> str | None:
    """The package that the error names, or else the one in which it was raised."""
    named = re.search(r"(?:module(?: named)?|from) '([A-Za-z]\w+)", wording)
    installed = [short_path(frame) for frame in frames[:1] if "-packages" in frame.path]
    names = [*([named[1]] if named else []), *(re.split("[/.]", path)[0] for path in installed)]
    return next((pip_name(name) for name in names if name not in _ENGINE_PACKAGES), None)


def _finding(lead: Lead, report: Report, wording: str, frames: list[Frame]) -> Finding:
    values = {
        **template_values(report, report.engine, {}),
        "library": _library(wording, frames),
        "flags": list(dict.fromkeys(re.findall(r"(?<![\w-])--[a-z][\w-]+", wording)))[:3],
    }
    if report.error:
        evidence = [f"log: {' '.join(str(report.error).split())[:240]}"]
    else:
        evidence = [f"last line: {wording.splitlines()[-1].strip()[:240]}"]
        evidence = evidence if lead.hang else [f"report: {wording[:240]}"]
    evidence += [f"raised in: {short_path(f)} {f.function or ''}".strip() for f in frames[:1]]
    return Finding(
        code=lead.code,
        family=lead.family,
        confidence="possible",
        origin="case",
        cause=render(lead.cause, values) or lead.cause,
        evidence=evidence,
        fixes=suited_fixes(lead.fixes, report, values),
    )
