"""Cuts a long log down to its useful parts, in one pass with bounded memory."""

import re
from collections.abc import Iterable, Iterator

HEAD = 60_000
TAIL = 80_000
MIDDLE = 160_000

_BEFORE, _AFTER = 6_000, 1_500
_STEP = 2**20
_MARKERS = ("error", "exception", "failed", "killed", "assert", "fatal", "nccl warn", "fault")
_READY_MARKERS = ("startup complete", "fired up", "200 ok")
_DIGITS = str.maketrans("", "", "0123456789")
_WORD_END = re.compile(r"\S{0,300}\s")


def excerpt(pieces: Iterable[str]) -> str:
    """Keeps both ends of a long text, and the first of each kind of error in between."""
    head, held = None, ""
    middle = _Middle()
    for piece in (p[at : at + _STEP] for p in pieces for at in range(0, len(p), _STEP)):
        held += piece
        if head is None and len(held) > HEAD + MIDDLE + TAIL:
            cut = _boundary(held, HEAD)
            head, held = held[:cut], held[cut:]
        if head is not None and len(held) > TAIL + _BEFORE:
            cut = _boundary(held, len(held) - TAIL)
            middle.scan(held, cut)
            held = held[cut:]
    return held if head is None else "\n".join([head, *middle.parts, middle.last + held])


class _Middle:
    def __init__(self) -> None:
        self.parts: list[str] = []
        self.last = ""
        """The end of the previous chunk, which may contain the frames of the next error."""
        self._seen: set[str] = set()
        self._room = MIDDLE

    def scan(self, text: str, end: int) -> None:
        start = len(self.last)
        text, end = self.last + text[: end + _AFTER], start + end
        self.last = text[_boundary(text, max(0, end - _BEFORE)) : end]
        kept = 0
        for at, marker in sorted(self._new_markers(text, start, end)):
            raised = marker == "error: "
            # Half of the budget is reserved for exceptions.
            if at + 300 > kept and self._room > (0 if raised else MIDDLE / 2):
                before, after = (_BEFORE, _AFTER) if raised else (600, 600)
                begin = _boundary(text, max(0, at - before)) if at - before > kept else kept
                kept = _boundary(text, at + after)
                self.parts.append(text[begin:kept].removesuffix("\n"))
                self._room -= kept - begin

    def _new_markers(self, text: str, start: int, end: int) -> Iterator[tuple[int, str]]:
        # Lower-casing non-ASCII text can change its length, and so the offsets.
        lowered = text.encode("ascii", "replace").decode().lower()
        markers = ("error: ", *_READY_MARKERS, *(_MARKERS if self._room > MIDDLE / 2 else ()))
        for marker in markers if self._room > 0 else ():
            at = lowered.find(marker, start, end)
            while at >= 0 and len(self._seen) < 50_000:
                kind = lowered[at : at + 70].partition("\n")[0].translate(_DIGITS)[:45]
                if kind not in self._seen:
                    self._seen.add(kind)
                    yield at, marker
                at = lowered.find(marker, at + 20, end)


def _boundary(text: str, at: int) -> int:
    """The next line or word boundary. A secret that was cut in two would escape masking."""
    if at == 0 or at >= len(text):
        return min(at, len(text))
    if (line_end := text.find("\n", at, at + 500)) >= 0:
        return line_end + 1
    word = _WORD_END.match(text, at)
    return word.end() if word else at
