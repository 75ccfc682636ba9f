"""Takes out of a finding's advice whatever the report itself rules out."""

import re
from collections.abc import Iterator

from load_doctor.knowledge.matching import releases
from load_doctor.tools.domain.change import ChangePackages, EditArgs, SetEnv
from load_doctor.tools.domain.findings import Fix
from load_doctor.tools.domain.report import Report
from load_doctor.tools.logs.wordings import any_of

_SETTING = r"(?<![\w-])(?:--[a-z][a-z0-9-]*[a-z0-9]|[A-Z]{3,}(?:_[A-Z0-9]+)+)(?![\w-])"
_VALUE = r"(?:[ =](?:\d[\w.]*(?<!\.)|[A-Z][A-Z_]+\b)|=\w+)?"
_ITEM = re.compile(rf"({_SETTING})({_VALUE})")
_OUTSIDE_ASIDES = r"(?![^(]*\))"
_CLAUSES = re.compile(rf"(?<=[.;]) (?=[A-Za-z]){_OUTSIDE_ASIDES}")
_STANDS_ALONE = re.compile(r"(?:or|if|for|on|with|in|otherwise|then)\b", re.IGNORECASE)
_TAKES_AWAY = any_of(
    r"\b(?:remov|drop|unset|without|replac|in place of|instead of|renam|leave out)"
)
_LOWERS = any_of(r"\b(?:lower|reduce|smaller|fewer|less)\b")
_CUDA = any_of(
    r"nvidia|TORCH_CUDA_ARCH|CUDA_HOME|GGML_CUDA\b|CMAKE_CUDA|\bcu1\d\d\b|\bnvcc\b",
    r"/cuda\b|--gpus all",
    r"\bCUDA (?:\d|version|toolkit|runtime|driver|build)|--torch-backend|Ampere|Hopper|Blackwell",
)
_ROCM = any_of(r"\brocm|\bHIP_|\bHSA_|\bAITER\b")


def suited(fixes: list[Fix], report: Report) -> list[Fix]:
    return [kept for fix in fixes if (kept := _suited(fix, report))]


def _suited(fix: Fix, report: Report) -> Fix | None:
    first, *rest = (_clause(clause, report) for clause in _CLAUSES.split(fix.summary))
    clauses = [clause for clause in (first, *rest) if clause]
    if not clauses or not (first or _STANDS_ALONE.match(clauses[0])):
        return None
    summary = " ".join(clauses)
    if summary != fix.summary:
        summary = re.sub(r"^(?:or|otherwise|then),? ", "", summary, flags=re.IGNORECASE)
        summary = re.sub(r"(?<=\. )[a-z](?=[a-z]* )|^[a-z]", lambda m: m[0].upper(), summary)
        summary = re.sub(r";$", ".", summary)
    if not first:
        return Fix(kind=fix.kind, safety="manual", summary=summary)
    changes = list(_changes(fix, report))
    # Its changes are all in place, and it names nothing else to try.
    if fix.changes and not changes and not _names(summary):
        return None
    command = fix.command
    if command and (_is_elsewhere(command, report) or _spent(command, report, fix.summary)):
        words = [word for change in changes if isinstance(change, EditArgs) for word in change.add]
        command = " ".join(words) or None
    return fix.model_copy(update={"summary": summary, "command": command, "changes": changes})


def _clause(clause: str, report: Report) -> str | None:
    """Drops the asides and list items that do not apply. None if nothing that it names does."""
    spent = _spent(clause, report)

    def applies(text: str) -> bool:
        items = [found[0] for found in _ITEM.finditer(text)]
        return not _is_elsewhere(text, report) and not (items and set(items) <= set(spent))

    def aside(found: re.Match[str]) -> str:
        parts = re.split(r"([,;] )", found[1])
        kept = [
            parts[i - 1] * bool(i) + parts[i] for i in range(0, len(parts), 2) if applies(parts[i])
        ]
        return f" ({''.join(kept).lstrip(',; ')})" if kept else ""

    shorter = re.sub(r" \(([^()]*)\)", aside, clause)
    body, end = shorter.rstrip(".;"), shorter[len(shorter.rstrip(".;")) :]
    first, *alternatives = re.split(rf"(?=, (?:or|and) {_OUTSIDE_ASIDES})", body)
    clause = "".join([first, *filter(applies, alternatives)]) + end
    if not applies(clause):
        return None
    for item in map(re.escape, spent):
        clause = re.sub(rf"(?:,? (?:and|or)|,) {item}(?=[,.;]| and| or| to| \(|$)", "", clause)
        clause = re.sub(rf"{item}(?:,? (?:and|or)|,) (?=--|[A-Z]{{3}})", "", clause)
    if spent and not re.search(r"\b(?:and|or)\b", clause):
        clause = re.sub(rf"({_SETTING}), ({_SETTING})(?!, --)", r"\1 and \2", clause)
    return clause


def _names(text: str) -> list[str]:
    return re.findall(_SETTING, text)


def _spent(text: str, report: Report, context: str = "") -> list[str]:
    """The settings in `text` that this release lacks, or that the report has already applied."""
    stated = report.settings
    spent = []
    for found in _ITEM.finditer(text):
        name, value = found[1], found[2][1:]
        if _TAKES_AWAY.search(text[: found.start()]) and name in stated:
            continue
        applied = name in stated and (
            (stated[name].lower() == value.lower() and name not in str(report.error))
            or (bool(stated[name]) and text.startswith(f"{name} {stated[name]}", found.start()))
            or (stated[name] in ("0", "1") and bool(_LOWERS.search(context or text)))
        )
        # Another value of the same flag may still help.
        tried = name in report.tried and name not in stated and found[0] in report.prose
        if applied or tried or _is_absent(name, report):
            spent.append(found[0])
    return spent


def _is_absent(name: str, report: Report) -> bool:
    if name in report.settings or (report.error and name in report.error.message):
        return False
    return releases.lacks(report, name)


def _is_elsewhere(text: str, report: Report) -> bool:
    """Whether it is advice for another vendor's GPUs, or for an engine where none runs."""
    cuda, rocm = bool(_CUDA.search(text)), bool(_ROCM.search(text))
    if report.is_script and re.search("vllm|sglang", text, re.IGNORECASE):
        return True
    if report.platform == "cuda":
        return rocm and not cuda
    return cuda and report.platform is not None and not re.search("NVIDIA GPUs? only", text)


def _changes(fix: Fix, report: Report) -> Iterator[EditArgs | SetEnv | ChangePackages]:
    for change in fix.changes:
        if isinstance(change, EditArgs):
            groups = re.split(r"\0(?=--)", "\0".join(change.add)) if change.add else []
            pairs = [group.split("\0") for group in groups]
            add = [w for pair in pairs if not _is_pointless(pair, fix, report) for w in pair]
            if add or change.remove:
                yield EditArgs(add=add, remove=change.remove)
        elif not isinstance(change, SetEnv) or change.value is None:
            yield change  # type: ignore[misc]
        elif not _is_pointless([change.name, change.value], fix, report):
            yield change


def _is_pointless(words: list[str], fix: Fix, report: Report) -> bool:
    name, value = words[0], " ".join(words[1:])
    now = report.settings.get(name)
    if now and now.isdecimal() and value.isdecimal() and _LOWERS.match(fix.summary):
        return int(now) <= int(value)
    return now == value or _is_absent(name, report)
