"""Matches the cases' signatures against a report, and scores each match."""

import re
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, partial

from load_doctor.knowledge.matching.case import Case
from load_doctor.knowledge.matching.library import LoadedCase
from load_doctor.knowledge.matching.templates import holds, render_whole, template_values
from load_doctor.knowledge.matching.versions import within
from load_doctor.tools.domain.report import Report
from load_doctor.tools.engines.catalog import profile_named


class Place(IntEnum):
    """Where a signature matched. The value is the score that a match starts from."""

    ROOT = 100
    CHAIN = 96
    OTHER_ERROR = 72
    LOG = 68
    ECHO = 25
    WARNING = 15


_FEW_LINES = 40
_LONGEST_LOGGED = 20
"""In words. A longer line without a log prefix is a paragraph."""
_LEAST_LITERAL_LENGTH = 5

_GENERIC = -48
_OTHER_ENGINE = -14
_OUTSIDE_RANGE = -14
_UNCERTAIN = -5
_PER_CONTEXT = 9
_OWN_CASE = 12

_compiled = cache(partial(re.compile, flags=re.IGNORECASE))


@dataclass(frozen=True)
class Match:
    code: str
    case: Case
    place: Place
    score: float
    groups: dict[str, str]
    quote: str
    subject: str
    """The text that it matched in: one error, or the rest of the log."""
    literal_length: int
    """How many matched characters are literal text in the signature."""
    in_range: bool
    """False when the report states a version that the case does not affect."""


def match_cases(report: Report, entries: list[LoadedCase]) -> list[Match]:
    """The matching cases, best first."""
    texts = _texts(report)
    anywhere = " ".join(text for _, text in texts.places).lower()
    matches = []
    for entry in entries:
        patterns = [
            pattern
            for pattern, literals in zip(entry.case.signatures, entry.literals, strict=True)
            if any(literal in anywhere for literal in literals)
        ]
        for place, text in texts.places if patterns else ():
            if hits := [hit for pattern in patterns if (hit := _compiled(pattern).search(text))]:
                if match := _scored(entry, place, hits, report, texts):
                    matches.append(match)
                break
    return sorted(matches, key=lambda match: (-match.score, match.code))


def match_bare_error(report: Report, entries: list[LoadedCase]) -> Match | None:
    """The best case for an error that came without the traceback that would confirm it."""
    if report.error is None or report.error.frames:
        return None
    relaxed = [
        entry.model_copy(update={"case": entry.case.model_copy(update={"context": []})})
        for entry in entries
        if entry.case.context and _suits_engine(entry.case, report.engine)
    ]
    # A signature that is little more than the exception's type means nothing without its context.
    least = len(report.error.type or "") + _LEAST_LITERAL_LENGTH
    for match in match_cases(report, relaxed):
        cause = render_whole(match.case.cause, template_values(report, report.engine, match.groups))
        specific = match.literal_length >= least
        if match.place == Place.ROOT and match.in_range and specific and cause:
            return match
    return None


@dataclass(frozen=True)
class _Texts:
    places: list[tuple[Place, str]]
    whole: str
    without_warnings: str


def _texts(report: Report) -> _Texts:
    warnings = set(report.warnings)
    lines = [line for line in report.text.split("\n") if line not in warnings]
    whole, without_warnings = _flat(report.text), _flat(" ".join(lines))
    if report.error and report.error.type:
        # Beside an exception, a message in the reporter's sentences is one that they have got past.
        told = {line for line in report.prose.split("\n") if len(line.split()) > _LONGEST_LOGGED}
        lines = [line for line in lines if line not in told or str(report.error)[:40] in line]
    rest = _flat(" ".join(lines))
    if len(lines) < _FEW_LINES:
        # In a short log, mid-word line wraps cannot be detected, so also try the lines joined.
        rest += " \0 " + _flat("".join(lines))
    error = [report.error] if report.error else []
    root, echoes = ([], error) if report.kind == "wrapper-only" else (error, [])
    echoes = [*echoes, *report.echoes]
    for echo in echoes:
        rest = rest.replace(_flat(echo.message), "")
    places = [
        *((Place.ROOT, _flat(str(error))) for error in root),
        *((Place.CHAIN, _flat(str(error))) for error in report.chained),
        *((Place.OTHER_ERROR, _flat(str(error))) for error in report.others),
        (Place.LOG, rest),
        (Place.ECHO, _flat(" ".join(map(str, echoes)))),
        (Place.WARNING, whole),
    ]
    return _Texts(places, whole, without_warnings)


def _scored(
    entry: LoadedCase, place: Place, hits: list[re.Match[str]], report: Report, texts: _Texts
) -> Match | None:
    case, whole = entry.case, texts.whole
    context = [_compiled(pattern).search(whole) for pattern in case.context]
    # `unless` ignores warnings, except when the signature itself matched a warning.
    against = whole if place == Place.WARNING else texts.without_warnings
    if not all(context) or any(_compiled(pattern).search(against) for pattern in case.unless):
        return None
    best = max(hits, key=_literal_length)
    if place == Place.LOG and _touches_root(best, report):
        place = Place.ROOT
    # Prefer values captured from the matched error to those from other lines.
    captured = [
        _compiled(pattern).search(best.string) or _compiled(pattern).search(whole)
        for pattern in case.captures
    ]
    groups = {
        name: text
        for hit in [*reversed(captured), *context, *hits, best]
        if hit
        for name, text in hit.groupdict().items()
        if text
    }
    if not holds(case.when, template_values(report, report.engine, groups)):
        return None
    other_engine = not _suits_engine(case, report.engine)
    in_range = within(case.affected, report) is not False
    length = _literal_length(best)
    score = (
        place
        + min(length, 90) / 10
        + _PER_CONTEXT * min(len(context), 2)
        + _GENERIC * case.generic
        + _UNCERTAIN * (case.confidence == "possible")
        + _OTHER_ENGINE * other_engine
        + _OUTSIDE_RANGE * (not in_range)
        + _OWN_CASE * entry.own
    )
    quote = _quote(best)
    return Match(entry.code, case, place, score, groups, quote, best.string, length, in_range)


def _quote(hit: re.Match[str]) -> str:
    """The matched text, extended to whole words."""
    before = hit.string[max(0, hit.start() - 40) : hit.start()].rpartition(" ")[2]
    after = hit.string[hit.end() : hit.end() + 40].partition(" ")[0]
    return f"{before}{hit[0]}{after}".partition("\0")[0].strip()[:240]


def _touches_root(hit: re.Match[str], report: Report) -> bool:
    """A signature may run from a frame or a line of source into the error that follows it."""
    if report.error is None or report.kind == "wrapper-only":
        return False
    start = _flat(str(report.error)).partition(": assert ")[0][:40]
    return start in hit.string[max(0, hit.start() - len(start) + 1) : hit.end() + len(start) - 1]


def _literal_length(hit: re.Match[str]) -> int:
    """The length of the pattern's literal words in the match, not counting wildcards."""
    matched = hit[0].lower()
    words = set(
        re.findall(r"[a-z_0-9]{2,}", re.sub(r"\?P<\w+>|\\[a-zA-Z]", " ", hit.re.pattern).lower())
    )
    return sum(len(word) + 1 for word in words if word in matched)


def _suits_engine(case: Case, engine: str | None) -> bool:
    profile = profile_named(engine)
    names = {engine, profile.embeds if profile else None}
    return engine is None or not case.engines or not names.isdisjoint(case.engines)


def _flat(text: str) -> str:
    return " ".join(text.split())
