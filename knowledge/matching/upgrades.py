"""Decides where "upgrade" belongs among a finding's fixes, and when "go back" does."""

import re

from packaging.utils import canonicalize_name

from load_doctor.knowledge.matching import engines, releases
from load_doctor.knowledge.matching.signatures import Match
from load_doctor.knowledge.matching.versions import within
from load_doctor.tools.domain.change import Change, ChangePackages
from load_doctor.tools.domain.findings import Finding, Fix
from load_doctor.tools.domain.report import Report
from load_doctor.tools.logs.prose import first_broken
from load_doctor.tools.logs.wordings import any_of

_UPGRADE = any_of(
    r"^(?:or |otherwise,? )?(?:upgrade|update)\b",
    r"^(?:install|use|try|move to) (?:a|the) (?:newer|newest|latest|nightly)\b",
)
_UPGRADE_LATER = re.compile(
    r"(?:(?:,|;|, or|, and| and| or|; then|; or) upgrade|(?<=\.) (?:Or u|U)pgrade) "
    r"(?:vLLM|SGLang|llama\.cpp|Ollama)\b(?:[^.;]|\.(?=\S))*"
)
_TARGET = re.compile(r"\b(?:to|from|since|in) (?:\w+ )?v?(\d+\.\d+[\w.]*(?<!\.)|b\d{4})")
_CLAUSE = re.compile(r"[.;] ")
_OF_THE_ENGINE = any_of(
    r"(?:\w+,? ){1,2}(?:vLLM|SGLang|llama\.cpp|Ollama|TGI|TensorRT-LLM|the engine|to )",
    r"(?:install|use|try|move to) (?:a|the) \w+ (?:release|build|version)",
)
_NO_REGRESSION = ("access", "arguments", "checkpoint-corrupt")
_REPORT_IT = re.compile(r"Report (?:it|this)\b|Change the development build")
_DEVELOPMENT = re.compile(r"\b(?:on|from|current|latest) `?(?:main|master)\b|\bnightly\b")


def is_blind(fix: Fix) -> bool:
    """Whether it says no more than "upgrade" or "report it", without a release that has the fix."""
    if _REPORT_IT.match(fix.summary):
        return True
    return _is_bare(fix) and bool(_OF_THE_ENGINE.match(fix.summary))


def only_changes_build(fix: Fix) -> bool:
    """Also true where the cause is known, and no release is known to mend it."""
    return is_blind(fix) or fix.summary.startswith("Run another build of")


def _is_bare(fix: Fix) -> bool:
    return bool(_UPGRADE.match(fix.summary)) and not _TARGET.search(_CLAUSE.split(fix.summary)[0])


def naming_release(fixes: list[Fix], match: Match, report: Report) -> list[Fix]:
    """Names the release in a bare "upgrade", from the case or the release tables."""
    architecture = match.groups.get("arch", "") if match.case.family == "architecture" else ""
    if releases.never_had(report, architecture) and any(map(is_blind, fixes)):
        summary = (
            "If the model is only days old, try a nightly build. No release of"
            f" {engines.name(report.engine)} up to {releases.newest(report.engine)}"
            f" has {architecture}."
        )
        nightly = Fix(kind="package", safety="manual", summary=summary)
        return [*(fix for fix in fixes if not is_blind(fix)), nightly]
    bounds = dict(re.findall(r"([a-z][\w.-]*)(?:>=?[\w.]+, ?)?<(?!=)([\w.]+)", match.case.affected))
    lacking = match.case.family in ("architecture", "arguments", "quantization")
    brings = releases.first_with(report, match.groups.values()) if lacking else None
    if brings and report.engine:
        bounds[report.engine] = brings
    named = []
    for fix in fixes:
        package = _package(fix, report) if _is_bare(fix) else None
        if package in bounds:
            first, *rest = _CLAUSE.split(fix.summary, maxsplit=1)
            subject = engines.name(package) if package == report.engine else package
            lead = f"Upgrade {subject} to {bounds[package]} or later"
            also = re.search(r", and .*[^.]", first)
            summary = ". ".join([lead + (also[0] if also else ""), *map(_capital, rest)])
            fix = fix.model_copy(update={"summary": summary.removesuffix(".") + "."})
        if not (brings is False and is_blind(fix)):
            named.append(fix)
    return named


def placed(finding: Finding, report: Report) -> list[Fix]:
    fixes = [kept for fix in finding.fixes if (kept := _if_available(fix, report))]
    # Support for a new model comes with a release, also where no table says with which. A GGUF
    # is often published before that, for a pull request or a fork.
    awaits_release = finding.family == "architecture" and report.engine != "llama.cpp"
    if fixes and is_blind(fixes[0]) and not awaits_release:
        others = [fix for fix in fixes if not is_blind(fix)]
        ahead = [fix for fix in others[:2] if fix is others[0] or fix.changes]
        fixes = [*ahead, *(fix for fix in fixes if fix not in ahead)]
    if back := _known_to_work(report):
        ahead = [fix for fix in fixes[:1] if not is_blind(fix) and finding.confidence != "possible"]
        ahead = fixes[:1] if finding.code.startswith("feature-") else ahead
        fixes = [*ahead, back, *fixes[len(ahead) :]]
    elif finding.family not in _NO_REGRESSION and (before := _before_it_broke(report)):
        ahead = [fix for fix in fixes[:1] if not is_blind(fix)]
        fixes = [*ahead, before, *fixes[len(ahead) :]]
    if finding.family == "engine-bug" and is_newest(report) and _is_development(report):
        summary = (
            "Change the development build: a later commit may have the fix, and the last release"
            " may predate the defect."
        )
        fixes.append(Fix(kind="package", safety="manual", summary=summary))
    if not fixes or (finding.family == "engine-bug" and is_newest(report)):
        summary = "Report it to the maintainers, with the command and the whole log."
        fixes.append(Fix(kind="other", safety="manual", summary=summary))
    return fixes


def dated(finding: Finding, report: Report) -> str:
    """An uncertain cause gains what is certain: that the engine's own change brought it."""
    settled = finding.confidence != "possible" or finding.code == "release-regression"
    if settled or not report.engine or finding.family in _NO_REGRESSION:
        return finding.cause
    name, broken = engines.name(report.engine), first_broken(report.prose)
    if report.worked_in and not within(f"<{report.worked_in}", report):
        since = f"{name} {report.worked_in} works"
    elif broken is not None and not report.worked_in:
        since = f"It began with {f'{name} {broken}' if broken else 'an update'}"
    else:
        return finding.cause
    return f"{finding.cause.rstrip('.')}. {since}, so this is probably a regression."


def is_newest(report: Report) -> bool:
    newest = releases.newest(report.engine)
    # A number such as 26.08 is that of a vendor's image, and says nothing about the engine in it.
    return report.claims_newest or bool(newest and within(f">={newest},<10", report))


def _is_development(report: Report) -> bool:
    return "dev" in (report.version or "") or bool(_DEVELOPMENT.search(report.prose))


def _package(fix: Fix, report: Report) -> str | None:
    """What an upgrade fix upgrades."""
    found = re.match(r"(?:(?:Or|Otherwise),? )?\w+ (?:to )?(the engine|[\w.-]*\w)", fix.summary)
    name = found[1].lower() if found else ""
    return (
        report.engine
        if name in ("the engine", "a", "the", report.engine)
        else canonicalize_name(name)
    )


def _if_available(fix: Fix, report: Report) -> Fix | None:
    """None for an upgrade to something that the reporter already has."""
    newest = is_newest(report)
    if not _UPGRADE.match(fix.summary):
        if not newest:
            return fix
        upgrades = re.search(rf"(?:-U|--upgrade)\b.* \W?{report.engine}\b", fix.command or "")
        shown = {"summary": _UPGRADE_LATER.sub("", fix.summary)}
        return fix.model_copy(update=shown | ({"command": None} if upgrades else {}))
    package, target = _package(fix, report), _TARGET.search(_CLAUSE.split(fix.summary)[0])
    if target and package and (has_it := within(f"{package}>={target[1]}", report)) is not None:
        return None if has_it else fix
    return None if newest and package == report.engine else fix


def _known_to_work(report: Report) -> Fix | None:
    version, package = report.worked_in, engines.package(report.engine)
    if not version or not report.engine:
        return None
    verb = "Move on" if within(f"<{version}", report) else "Go back"
    exact = f"{version}.*" if version.count(".") == 1 else version
    changes: list[Change] = [ChangePackages(install=[f"{package}=={exact}"])] if package else []
    return Fix(
        kind="package",
        safety="risky" if package else "manual",
        summary=f"{verb} to {engines.name(report.engine)} {version}, which the report says works.",
        command=f'pip install "{package}=={exact}"' if package else None,
        changes=changes,
    )


def _before_it_broke(report: Report) -> Fix | None:
    broken = first_broken(report.prose)
    if broken is None or not report.engine:
        return None
    name = engines.name(report.engine)
    summary = f"Go back to the {name} release or build that you ran before the trouble began."
    if broken:
        summary = f"Go back to a {name} from before {broken}, with which the trouble began."
    return Fix(kind="package", safety="manual", summary=summary)


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]
