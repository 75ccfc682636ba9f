"""What the reporter's own sentences say for or against a suspect."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from load_doctor.knowledge.matching import engines, releases
from load_doctor.knowledge.matching.reasoning.features import (
    all_features,
    feature_of,
    is_essential,
    may_apply,
    setting,
    shown,
    without,
)
from load_doctor.knowledge.matching.reasoning.suspect import (
    BLAMED,
    CONFIRMED,
    HEADLINED,
    MENTIONED,
    Sign,
    Suspect,
)
from load_doctor.tools.domain.findings import Fix
from load_doctor.tools.domain.report import Report
from load_doctor.tools.engines.switches.table import TURNS_OFF
from load_doctor.tools.logs.observations import TURNED_OFF, observations
from load_doctor.tools.logs.prose import settings_in
from load_doctor.tools.logs.settings import is_tuning
from load_doctor.tools.logs.trouble import trouble_in
from load_doctor.tools.logs.wordings import TITLE

_MODEL_NAME = re.compile(r"\b[\w.-]+/[A-Z][\w.]*-[\w.-]+|\S+\.gguf|\S*-GGUF\S*|https?://\S+")
_FLAG_LIST = re.compile(r"(?:(?<![\w-])--[a-z][\w.-]*(?:[ =](?!--)\S+)?[\s`,]*){3,}")
_NEIGHBOUR = re.compile(
    r"(?<![\w/-])(transformers|tokenizers|torch|triton|flashinfer(?:-python)?|xgrammar|ray|numpy"
    r"|nvidia-(?:nccl-cu1\d|cutlass-dsl)|apache-tvm-ffi|huggingface[-_]hub|compressed-tensors|lmcache"
    r"|nixl|fastapi|starlette|mistral[-_]common|driver|mesa|rocm|cuda(?: toolkit)?)"
    r"(?:==| v?| version | (?:back )?to )(\d+(?:\.\d+)+(?:\.post\d)?)",
    re.IGNORECASE,
)
_BISECTED = re.compile(r"bisected to (\S+ \S+) ?(?:\u2192|->)", re.IGNORECASE)
_SPELLED_OUT = 0.8
_OF_THE_SYSTEM = ("driver", "mesa", "rocm", "cuda")


class Mention(NamedTuple):
    weight: float
    sign: Sign
    evidence: str


def mention_of(words: str, report: Report) -> Mention | None:
    """`words` is a pattern for the ways to name it."""
    seen = observations(report.prose)
    off = rf"(?:{TURNED_OFF.pattern})"
    absent = re.compile(
        rf"{off}\W{{1,3}}(?:[\w-]+\W{{1,3}}){{0,2}}?(?:{words})|(?:{words})\S*(?: \w+)? ?{off}",
        re.IGNORECASE,
    )
    if cured := next(filter(absent.search, seen.working), None):
        return Mention(CONFIRMED, "comparison", quoted(cured))
    if is_ruled_out(words, report):
        return None
    title = (
        seen.headline if TITLE.match(report.prose) or trouble_in(" ".join(seen.headline)) else ()
    )
    for weight, clauses in ((HEADLINED, title), (BLAMED, seen.failing), (MENTIONED, seen.neutral)):
        for at, clause in enumerate(clauses):
            own = absent.sub("", _FLAG_LIST.sub("", _MODEL_NAME.sub("", clause)))
            if names := set(re.findall(words, own, re.IGNORECASE)):
                return Mention(
                    weight - min(at, 3) / 200 + (len(names) > 1) / 125, "mention", quoted(clause)
                )
    return None


def is_ruled_out(words: str, report: Report) -> bool:
    clauses = observations(report.prose).ruled_out
    return any(re.search(words, clause, re.IGNORECASE) for clause in clauses)


def known_to_work(report: Report) -> Iterator[Suspect]:
    """Settings that the failing launch lacks, and with which the reporter says that it works."""
    seen = observations(report.prose)
    failing = settings_in(" ".join(seen.failing)) | report.settings
    for clause in seen.working:
        if re.search(r"\b(?:without|remov|dropp|omitt|unsett)", clause, re.IGNORECASE):
            continue
        for name, value in settings_in(clause).items():
            differs = failing.get(name, value) != value or (
                name not in failing and _avoids(name, value)
            )
            if differs and is_own(name, report):
                summary = "Start it with {}, which the report says works."
                fix = setting(name, value, summary)
                if not may_apply(name, report.engine):
                    fix = fix.model_copy(update={"safety": "manual", "changes": []})
                feature = feature_of(name)
                subject = feature.name if feature else f"the code that {shown(name, value)} avoids"
                yield Suspect(name, subject, CONFIRMED + 0.1, fix, "comparison", quoted(clause))


def blamed_switches(report: Report) -> Iterator[Suspect]:
    """Settings that turn a default off, and under which the title says that it fails."""
    for clause in observations(report.prose).headline:
        condition = re.search(r"\b(?:when|with|if|under|setting)\b(.*)", clause)
        for name, value in settings_in(condition[1] if condition else "").items():
            off = (TURNS_OFF.search(name) or value == "0") and not feature_of(name)
            if off and is_own(name, report) and may_apply(name, report.engine):
                fix = without(name, {})
                yield Suspect(
                    name, shown(name, value), _SPELLED_OUT, fix, "mention", quoted(clause)
                )


def features_told(report: Report) -> Iterator[Suspect]:
    """With no engine there is no flag to name, but the feature can still be left out."""
    if report.engine or report.is_script:
        return
    for order, feature in enumerate(all_features()):
        if feature.switch and (told := mention_of(feature.spoken, report)):
            summary = f"Run without {feature.name}. {feature.cost}"
            fix = Fix(kind="args", safety="manual", summary=summary)
            option = next(iter(feature.switch.values()))
            yield Suspect(option, feature.name, told.weight - order / 2000, fix, *told[1:])


def versions_that_work(report: Report) -> Iterator[Suspect]:
    """Packages and drivers of which the reporter names one version that works, and another."""
    named = _NEIGHBOUR.findall(report.prose)
    bisected = _BISECTED.findall(report.prose)
    for clause in (*observations(report.prose).working, *bisected):
        for name, version in _NEIGHBOUR.findall(clause):
            stem = re.split(r"[-_ ](?:python|toolkit)", name.lower())[0]
            other = any(n.lower().startswith(stem) and v != version for n, v in named)
            if not (other or clause in bisected):
                continue
            package = "flashinfer-python" if stem == "flashinfer" else stem
            fix = Fix(
                kind="package",
                safety="manual",
                summary=f"Use {name} {version}, which the report says works.",
                command=None if stem in _OF_THE_SYSTEM else f"pip install {package}=={version}",
            )
            subject = f"this version of {'the driver' if stem == 'driver' else name}"
            yield Suspect(stem, subject, CONFIRMED, fix, "comparison", quoted(clause))


def quoted(clause: str) -> str:
    return f"report: {' '.join(clause.split())[:240]}"


def _avoids(name: str, value: str) -> bool:
    """Whether it takes the engine off a default path, as against adding a feature."""
    replaces = value and (name.endswith("backend") or not (feature_of(name) or is_essential(name)))
    return bool(TURNS_OFF.search(name) or replaces or value in ("0", "off", "none"))


def is_own(name: str, report: Report) -> bool:
    if not name.startswith("-"):
        return is_tuning(name) and not engines.is_foreign(name, report.engine)
    known = releases.flags(report)
    return not known or name.partition(".")[0] in known
