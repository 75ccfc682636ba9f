"""Errors in which the engine says what it refuses, turned into the change that they ask for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from load_doctor.knowledge.matching import releases
from load_doctor.knowledge.matching.reasoning.features import (
    is_essential,
    may_apply,
    shown,
    without,
)
from load_doctor.knowledge.matching.reasoning.places import Place, own_frames, short_path
from load_doctor.knowledge.matching.reasoning.suspect import Suspect
from load_doctor.knowledge.matching.reasoning.suspects import has_name, on_by_default
from load_doctor.tools.domain.change import Change, EditArgs, SetEnv
from load_doctor.tools.domain.findings import Fix
from load_doctor.tools.domain.report import Report
from load_doctor.tools.engines.switches.table import TURNS_OFF
from load_doctor.tools.logs.wordings import any_of

Direction = Literal["add", "remove", "raise", "lower", "subject"]

_DELIBERATE = re.compile(
    r"(?:Value|NotImplemented|Runtime|Assertion|Type|\w*Validation|BadRequest|API\w*|InternalServer)?"
    r"(?:Error|Exception)|"
)
_REFUSES = any_of(
    r"(?:not|n't|no longer) (?:yet |currently |been |be )*(?:support|compatible|allowed"
    r"|implemented)",
    r"unsupported|incompatible|mutually exclusive|conflicts? with|\bplease\b|\brequire[sd]?\b",
    r"only (?:\w+ )?(?:support|work|available|valid|compatible|allowed|used|enabled)",
    r"support\w* only",
    r"(?:must|should|cannot|can't|can not) (?:not )?(?:be )?"
    r"(?:set|use|enable|disable|specif|combin)",
    r"is (?:disabled|not enabled)|\bmust be\b|(?<![\w-])--[a-z][a-z-]{4}",
)
# Python's, NumPy's and torch's own complaints, for a traceback that shows no source lines.
_NOT_THE_ENGINE_S = any_of(
    r"unsupported operand|not supported between|object does not support|required \w+ argument",
    r"must be \w+(?: \w+){0,3}, not |dimensions are not allowed|^assert |GGML_ASSERT",
    r"^(?:CUDA|HIP|NCCL) error",
)
_STOCK_ADVICE = re.compile(
    r"(?:Possible solutions:|CUDA kernel errors might|You can suppress this|Set TORCH"
    r"|, please check the stack trace|,? [Pp]lease (?:report|(?:file|open|submit) an? )).*",
    re.DOTALL,
)
_BODY = re.compile(r"[\"']message[\"']: ?([\"'])(.+?)\1, ?[\"'](?:type|param|code)")
_VALUE = re.compile(
    r"[`'\"]?(?P<link> ?==? ?| to | (?:must|should) be (?:set to )?| )(?P<quote>[`'\"]?)"
    r"(?P<value>\w(?:[\w.]*\w)?)(?![\w-])(?P<closed>`?)"
)
_NAME = re.compile(
    r"(?<![\w/-])(?:--[a-z][\w.-]*\w|[A-Z]{3,}(?:_[A-Z0-9]+)+|[a-z][a-z0-9]*(?:[-_][a-z0-9]+)+)"
)
# The last cue before a name decides. At one position, the first alternative does.
_CUE = any_of(
    r"(?P<add>(?:cannot|not|n't) [\w ]{0,30}? (?:without|unless)|only (?:\w+ ){1,3}"
    r"(?:with|when|if)\b)",
    r"(?P<remove>(?:not|n't|cannot) (?:\w+ ){0,3}?(?:set|used?|pass|support\w*|compatible|allowed"
    r"|enabled?|combined|specif\w+|work)(?: together)?(?: with| when)?|incompatible with"
    r"|conflicts? with|exclusive with|\b(?:remov|dropp?|unsett?|omitt?|disabl)(?:e|ing)?\b(?![-_])"
    r"|without|turn off|instead of)",
    r"(?P<raise>\b(?:increas|rais)(?:e|ing)\b|\b(?:larger|higher)\b(?! than))",
    r"(?P<lower>\b(?:decreas|reduc)(?:e|ing)\b|\b(?:lower(?:ing)?|smaller)\b(?! than))",
    r"(?P<also>\b(?:requires?|needs?|set(?:ting)?|pass(?:ing)?|us(?:e|ing)|add(?:ing)?|enable|try"
    r"|specify|provide|export|(?:start|restart|launch|run)\w* (?:\w+ ){0,2}with)\b(?![-_]))",
    r"(?P<subject>\b(?:(?:when|if|while)(?: using| setting)?|got|but|for|because|since)\b)",
)
_ADD_AFTER = any_of(
    r"^\W* (?:(?:must|should|needs to) be (?:set|enabled|specified|provided|true)|is required)",
    r"^\W* is (?:not (?:set|enabled|specified)|missing)",
)
_REMOVE_AFTER = any_of(r"^\W* (?:must|should|to) (?:be (?:disabled|unset|off)|not be (?:set|used))")
_ADVICE = re.compile(
    r"(?:Please|Try|Consider|Use|Set|Install|Convert|You (?:can|may|need|should))\b"
)
_SWITCH = re.compile(
    r"--(?:enable|disable|no|enforce|skip|use|allow|is)-|--(?:embeddings?|jinja|reranking)$"
)
_NEEDS = r"\brequires?\b|only|must be enabled"


@dataclass(frozen=True)
class Refusal:
    words: str
    """The engine's own."""
    fixes: list[Fix]
    names_options: bool


@dataclass(frozen=True)
class _Mention:
    name: str
    value: str
    direction: Direction
    alternative: int
    """Mentions with the same number are to be changed together."""


def refusal_in(report: Report, suspects: list[Suspect]) -> Refusal | None:
    error, frames = report.error, own_frames(report)
    if error is None or not report.engine or not _DELIBERATE.fullmatch(error.type or ""):
        return None
    body = _BODY.search(error.message)
    message = " ".join(_STOCK_ADVICE.sub("", body[2] if body else error.message).split())[:700]
    message = re.sub(r"^.*?Value error, |^.*?Assertion failed, |\\(?=[\"'])", "", message)
    by_engine = not frames or re.match(rf"{report.engine}|pydantic|openai", short_path(frames[0]))
    raised = error.type == "AssertionError" or re.match(r"raise |$|s\.__pydantic", error.source)
    if not (by_engine and raised and _REFUSES.search(message)) or _NOT_THE_ENGINE_S.search(message):
        return None
    sentences = re.split(r"(?<!e\.g\.)(?<=[.;!]) (?=\D)", message)
    mentions = [m for n, sentence in enumerate(sentences) for m in _mentions(sentence, n, report)]
    fixes = [*_requested(mentions, report), *_removals(mentions, message, report, suspects)]
    # An option that the report does not show to be set is only a guess at what the message means.
    certain = bool(fixes) and (bool(mentions) or report.options is not None)
    if not re.search(_NEEDS, message):
        fixes += [suspect.fix for suspect in on_by_default(report, [Place(message, "", 1)])][:2]
    fixes = list({fix.summary: fix for fix in fixes}.values())
    advice = [s for s in sentences if _ADVICE.match(s) and not re.search("issue|report|http", s)]
    quoted = [
        Fix(kind="other", safety="manual", summary=f"Do as the message says: {sentence}")
        for sentence in advice[:1]
        if not _NAME.search(sentence) or not fixes
    ]
    return Refusal(message[:400], [*fixes, *quoted], names_options=certain)


def _mentions(sentence: str, number: int, report: Report) -> Iterator[_Mention]:
    alternative, end = number * 100, 0
    masked = _NAME.sub(lambda found: "#" * len(found[0]), sentence)
    for found in _NAME.finditer(sentence):
        if not (name := _option(found[0], report)):
            continue
        alternative += bool(re.search(r"\bor\b", sentence[end : found.start()]))
        end, after = found.end(), sentence[found.end() :]
        cues = [cue.lastgroup for cue in _CUE.finditer(masked[: found.start()])]
        cue = {"also": "add"}.get(cues[-1] or "", cues[-1]) if cues else "subject"
        value = _value(name, after, report)
        if _REMOVE_AFTER.match(after):
            cue = "remove"
        elif _ADD_AFTER.match(after) or (value and re.match(r"\W* (?:must|should) be", after)):
            cue = "add"
        if name.startswith("-") and value.lower() in ("true", "false"):
            opposite = {"add": "remove", "remove": "add"}.get(cue or "", cue)
            cue, value = opposite if value.lower() == "false" else cue, ""
        yield _Mention(name, value, cue, alternative)  # type: ignore[arg-type]


def _option(written: str, report: Report) -> str | None:
    """The flag or variable that a word of the message stands for, if any."""
    if written.isupper():
        is_variable = re.match("(?:VLLM|SGLANG|SGL|GGML|LLAMA_ARG|OLLAMA|NCCL|PYTORCH)_", written)
        return written if is_variable or written in report.variables else None
    flag = "--" + written.lstrip("-").replace("_", "-")
    known = flag in (report.options or {}) or flag in releases.flags(report)
    return flag if known or written.startswith("--") else None


def _value(name: str, after: str, report: Report) -> str:
    if not (found := _VALUE.match(after)):
        return ""
    value, declared = found["value"], releases.flags(report).get(name)
    if "=" in found["link"] or value.lower() in ("true", "false"):
        return value
    if _is_switch(name, report):
        return ""
    # After a space or "to", an ordinary word is more often the rest of the sentence.
    marked = found["quote"] or found["closed"] or not (value.isalpha() and value.islower())
    return value if marked or (declared and value in declared.choices) else ""


def _is_switch(name: str, report: Report) -> bool:
    declared = releases.flags(report).get(name)
    return declared.takes == "none" if declared else bool(_SWITCH.match(name))


def _requested(mentions: list[_Mention], report: Report) -> Iterator[Fix]:
    stated = report.settings
    for _, together in groupby(mentions, key=lambda mention: mention.alternative):
        group = list({mention.name: mention for mention in together}.values())
        wanted = [
            m
            for m in group
            if m.direction == "add"
            and (m.name not in stated or m.value not in ("", stated[m.name]))
        ]
        if wanted:
            yield _addition(wanted, report)
        for mention in group:
            if mention.direction in ("raise", "lower"):
                now = f" from {stated[mention.name]}" if stated.get(mention.name) else ""
                summary = f"{mention.direction.title()} {mention.name}{now}, as the message asks."
                yield Fix(kind="args", safety="manual", summary=summary)


def _addition(wanted: list[_Mention], report: Report) -> Fix:
    open_values = [m.name for m in wanted if not (m.value or _is_switch(m.name, report))]
    changes: list[Change] = [
        EditArgs(add=[m.name, *filter(None, [m.value])])
        if m.name.startswith("-")
        else SetEnv(name=m.name, value=m.value)
        for m in wanted
    ]
    applies = not open_values and all(may_apply(m.name, report.engine) for m in wanted)
    listed = " and ".join(shown(m.name, m.value) for m in wanted)
    rest = f" Choose the value of {' and '.join(open_values)} for this model." * bool(open_values)
    return Fix(
        kind="args" if wanted[0].name.startswith("-") else "env",
        safety="tradeoff" if applies else "manual",
        summary=f"Start the engine with {listed}, as the message asks.{rest}",
        changes=changes if applies else [],
    )


def _removals(
    mentions: list[_Mention], message: str, report: Report, suspects: list[Suspect]
) -> Iterator[Fix]:
    stated = report.settings
    wanted = {m.name for m in mentions if m.direction in ("add", "raise", "lower")}
    said = Place(_NAME.sub(lambda m: "" if _option(m[0], report) else m[0], message), "", 1)
    defaults = {s.option: s.fix for s in on_by_default(report, [Place(message, "", 1)])}
    named = [m for m in mentions if m.name not in wanted and not is_essential(m.name)]
    for mention in sorted(named, key=lambda mention: mention.direction != "remove"):
        # A report seldom shows the environment, and not always the command.
        unseen = report.options is None if mention.name[0] == "-" else mention.direction == "remove"
        if mention.name in stated or unseen:
            yield without(mention.name, stated, alone=True)
        elif negated := defaults.get(f"--no-{mention.name[2:]}"):
            yield negated
    yield from (s.fix for s in suspects if s.in_message and s.option not in wanted)
    if re.search(_NEEDS, message):
        # The feature that it asks for in words is one that the command turns off.
        yield from (without(n, {}) for n in stated if TURNS_OFF.search(n) and has_name(said, n))
