"""Normalizes an error's text, and weights its keywords by rarity."""

import math
import re
from collections import Counter
from collections.abc import Iterable

_PATH = re.compile(r"(?<![\w/\\.:~-])(?:[A-Za-z]:\\|~?/|\.{1,2}/)[^\s'\"`,;:()\[\]<>]+")
_NAMED_FILE = re.compile(r"[^/\\]+\.(?:json|safetensors|bin|pth?|gguf|model|py|cu|cpp|so[.\d]*)$")
_RUN_SPECIFIC = re.compile(
    r"""\b\d{4}[-/]\d\d[-/]\d\d(?:T(?=\d)|\b)
      | (?:\b\d\d-\d\d\ )?(?<!\d)\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?
      | \b0x[0-9a-f]{6,}\b
      | \b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b | \b[0-9a-f]{16,}\b
      | \b(?:pid|tid|process|thread|rank)[ =:#(]{0,3}\d+
      | \b\d{1,3}(?:\.\d{1,3}){3}(?::\d+)?\b
      | \b\d+\.\d+\ ?(?:[kmgt]i?b|ms|s|seconds)\b
    """,
    re.VERBOSE | re.IGNORECASE,
)
_TERM = re.compile(r"[a-z][a-z0-9]+(?:_[a-z0-9]+)*")
_FILLER = re.compile(
    r"an|and|are|as|at|be|but|by|can|for|from|has|have|if|in|is|it|no|not|of|on|or|that|the|this"
    r"|to|was|when|with|you|your|please|error|exception|(?:runtime|value)error"
)


def _file_name(path: re.Match[str]) -> str:
    named = _NAMED_FILE.search(path[0].rstrip(".")[-200:])
    return named[0] if named else " "


def gist(text: str) -> str:
    """The text without folders, times, process ids, addresses and measured amounts."""
    return " ".join(_RUN_SPECIFIC.sub(" ", _PATH.sub(_file_name, text)).split())


def terms(text: str) -> frozenset[str]:
    return frozenset(t for t in _TERM.findall(text.lower()) if not _FILLER.fullmatch(t))


class Keywords:
    """The terms of a query, each weighted by how rare it is among known failures."""

    def __init__(self, query: str, known: Iterable[frozenset[str]]) -> None:
        asked, texts = terms(query), list(known)
        seen = Counter(term for text in texts for term in text & asked)
        self._weights = {t: math.log(1 + (len(texts) + 2) / (seen[t] + 1)) for t in asked}

    def rarest(self, count: int) -> list[str]:
        return sorted(self._weights, key=lambda t: (-self._weights[t], -len(t), t))[:count]

    def coverage(self, found: frozenset[str]) -> float:
        """The share of the query's weight that a text's terms cover."""
        shared = sum(weight for term, weight in self._weights.items() if term in found)
        return shared / sum(self._weights.values()) if shared else 0.0
