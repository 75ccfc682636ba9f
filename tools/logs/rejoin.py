"""Rejoins lines that a terminal or an editor hard-wrapped."""

import re
from collections import Counter
from itertools import pairwise

_RECORD_START = re.compile(
    r"\s*(?:File(?: \"|$)|Traceback |(?:\w+\.)*[A-Z]\w+(?:Error|Exception)(?:: |$)|\(\w+ pid="
    r"|(?:ERROR|INFO|WARNING) \d|(?:llama|ggml|gguf|common)_\w+: |Killed$|```)"
)


def rejoined(lines: list[str]) -> list[str]:
    breaks = _possible_breaks(lines)
    width = _width(lines, [lines[index] for index in breaks])
    if not width:
        return lines
    at_words = _wraps_at_words([(lines[index], lines[index + 1]) for index in breaks], width)
    joined = [lines[0]]
    for index, (line, after) in enumerate(pairwise(lines)):
        gap = _gap(line, after, width, at_words) if index in breaks else None
        joined += ["\n" if gap is None else gap, after]
    return "".join(joined).split("\n")


def _possible_breaks(lines: list[str]) -> set[int]:
    """The indexes of lines whose next line does not start a log record."""
    starts = Counter(line[:6] for line in lines if line.strip())
    prefixes = {start for start, count in starts.items() if count > max(2, starts.total() / 5)}
    return {
        index
        for index, (line, after) in enumerate(pairwise(lines))
        if after
        and not _RECORD_START.match(after)
        and not (after[0] != " " and (after[:6] in prefixes or after[:6] == line[:6]))
    }


def _width(lines: list[str], broken: list[str]) -> int:
    lengths = Counter(len(line) for line in lines)
    breaks = Counter(len(line) for line in broken)
    for width in sorted(lengths, reverse=True)[:4]:
        longer = sum(count for length, count in lengths.items() if length > width)
        is_margin = 40 <= width <= 400 and longer <= min(3, lengths[width] / 2)
        # One line is always the longest, so only several of equal length indicate a wrap width.
        if is_margin and breaks[width] >= max(2, lengths[width] / 2):
            return width
    return 0


def _wraps_at_words(breaks: list[tuple[str, str]], width: int) -> bool:
    pushed_down = sum(
        len(line) < width - 1 and _would_not_fit(line, after, width) and after[0] != " "
        for line, after in breaks
    )
    full = [(line, after) for line, after in breaks if len(line) == width]
    spaced = any(line.endswith(" ") or after.startswith(" ") for line, after in full)
    return pushed_down >= len(full) / 2 and not spaced


def _would_not_fit(line: str, after: str, width: int) -> bool:
    return len(line) + 1 + len(after.partition(" ")[0]) > width


def _gap(line: str, after: str, width: int, at_words: bool) -> str | None:
    if not at_words:
        # A copy from a terminal drops the space at which a line happened to break.
        return {width: "", width - 1: " "}.get(len(line))
    if after.startswith(" ") or not _would_not_fit(line, after, width):
        return None
    word = line.rpartition(" ")[2] + after.partition(" ")[0]
    too_long = len(line) == width < len(word) and not line.endswith(",")
    return "" if too_long or re.search(r"\w-$", line) else " "
