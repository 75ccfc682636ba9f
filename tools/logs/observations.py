"""Sorts a reporter's clauses by what they say: this fails, this works, this makes no difference."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from load_doctor.tools.logs.trouble import trouble_in
from load_doctor.tools.logs.wordings import any_of

Verdict = Literal["fails", "works", "ruled-out", "neutral"]

_LONGEST_TITLE = 256

TURNED_OFF = any_of(
    r"\b(?:without|remov\w+|disabl\w+|dropp\w+|omitt\w+|unset\w*|off|no|non)\b|=(?:0|false)\b"
)
_SENTENCES = re.compile(
    r"\n|(?<=[.;!?])\**\s+|,? (?:but|whereas|yet|although|though)\b|, while ", re.IGNORECASE
)
_PARTS = re.compile(r"(?<=,) | (?=[—–(]|while |and |-- |even |including )|(?<=\)) ")  # noqa: RUF001
_WORKS = any_of(
    r"(?<!not )(?<!n't )(?<!longer )(?<!stopped )(?<!never )(?<![\w-])"
    r"(?:works?|worked|working|fine(?![- ]?tun)|ok(?:ay)?|correct(?:ly)?|clean(?:ly)?|coherent"
    r"|normally|stable(?! release)|passes|succe\w+|unaffected|healthy)\b(?!-)"
    # These senses say nothing about the outcome: it passes a flag, in a clean directory.
    r"(?! (?:an?|the) (?!test|check|warm)| `| (?:dir|folder|install|v?env|virtual|clone)"
    r"|(?<=passes) an?$)",
    r"\b(?:fixes|avoids|resolves|solves|restores)\b|✅",
    r"(?:not|n't) (?:\w+ )?(?:reproduc|happen|occur|affected|crash|hang|have this)",
    r"\bit (?:starts|loads|runs)\W*$",
    r"\bno (?:such )?(?:issues?|problems?|crash\w*)\b",
)
_ENDS = any_of(
    r"(?<!not )(?<!n't )(?<!never )\b(?:go(?:es)?|went) away",
    r"\b(?:crash|error|problem|issue|hang|garbage|failure|corruption|bug)\w* (?:disappear|is gone)",
)
_ONLY_STARTS = any_of(
    r"\b(?:loads?|loaded|starts?|started|boots?|launch\w*|builds?|compiles?|comes up|startup)\b"
)
_START_FAILS = any_of(
    r"(?:(?:fails?|failed|unable) to|not|n't) (?:load|start|boot)|(?:at|during|when) load"
)
_REGARDLESS = any_of(
    r"(?:not|n't) (?:help|fix|change|matter)|no (?:effect|difference|change|luck)|regardless",
    r"\b(?:still|also|even|including|persists?|unchanged)\b|same (?:error|result|crash)",
    r"reproduc\w+ (?:it |this |the \w+ )?with",
)
_UNRELATED = any_of(r"(?:not|n't) (?:related|specific) to|unrelated to|ruled out|not the cause")
_COMMAND = re.compile(r"(?:vllm|sglang) serve |python[\d.]* -m |llama-\w+(?:\.exe)? +-|docker run ")


@dataclass(frozen=True)
class Observations:
    failing: tuple[str, ...]
    """Clauses that tell of the trouble."""
    working: tuple[str, ...]
    """Clauses that tell of a launch without it."""
    ruled_out: tuple[str, ...]
    """Clauses that say that it stays when something is turned off."""
    neutral: tuple[str, ...]
    headline: tuple[str, ...]
    """The failing and neutral clauses of the first line, which is a title or sums the report up."""


@lru_cache(maxsize=8)
def observations(prose: str) -> Observations:
    at_start = bool(_START_FAILS.search(prose))
    clauses = list(_sorted(prose, at_start))

    def having(verdict: Verdict) -> tuple[str, ...]:
        return tuple(clause for own, clause in clauses if own == verdict)

    first = _sorted(prose.partition("\n")[0][:_LONGEST_TITLE], at_start)
    headline = tuple(clause for own, clause in first if own in ("fails", "neutral"))
    return Observations(
        having("fails"), having("works"), having("ruled-out"), having("neutral"), headline
    )


def _sorted(prose: str, at_start: bool) -> Iterator[tuple[Verdict, str]]:
    for sentence in _SENTENCES.split(prose):
        if not (_COMMAND.search(sentence) and not _verdict(sentence, at_start)):
            yield from ((own, clause.strip()) for own, clause in _clauses(sentence, at_start))


def _clauses(sentence: str, at_start: bool) -> Iterator[tuple[Verdict, str]]:
    """A part with no verdict of its own belongs to the one before it, or else to the next."""
    verdict: Verdict | None = None
    clause = ""
    for part in _PARTS.split(sentence):
        own = _verdict(part, at_start)
        if own and verdict and own != verdict:
            yield verdict, clause
            clause = ""
        verdict, clause = own or verdict, f"{clause} {part}"
    if clause.strip():
        yield verdict or "neutral", clause


def _verdict(part: str, at_start: bool) -> Verdict | None:
    turned_off = TURNED_OFF.search(_REGARDLESS.sub("", part))
    if _UNRELATED.search(part) or (_REGARDLESS.search(part) and turned_off):
        return "works" if _WORKS.search(part) and not trouble_in(part) else "ruled-out"
    if trouble_in(part) and not _ENDS.search(part):
        return "fails"
    # That a launch gets as far as its start says nothing for it, if it then goes wrong.
    good = _WORKS.search(part) or _ENDS.search(part)
    if good and (at_start or turned_off or not _ONLY_STARTS.search(part)):
        return "works"
    return None
