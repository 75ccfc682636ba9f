"""Takes a repair out of a file that the user has edited since, and keeps those edits."""

from difflib import SequenceMatcher


def reverted(old: bytes, repaired: bytes, now: bytes) -> bytes | None:
    """None if the user changed a line that the repair had changed."""
    # Lines of UTF-16 cannot be mixed with those of the UTF-8 file that replaced it.
    if b"\0" in old:
        return None
    before, after, lines = (text.splitlines(keepends=True) for text in (old, repaired, now))
    of_before, of_after = _places(before, lines), _places(after, lines)
    hunks = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    for tag, first, last, start, end in reversed(hunks):
        if tag == "equal":
            continue
        at = _run(of_after, start, end)
        if at is None:
            # The user may have taken this part of the repair back.
            margin = first == last
            if _run(of_before, first - margin, last + margin) is not None:
                continue
            at = _run(of_after, start - 1, end + 1) if start == end else None
            if at is None:
                return None
            at += 1
        lines[at : at + end - start] = before[first:last]
    return b"".join(lines)


def _places(source: list[bytes], target: list[bytes]) -> dict[int, int]:
    """Where each surviving line of `source` is in `target`. Both ends count as lines."""
    blocks = SequenceMatcher(None, source, target, autojunk=False).get_matching_blocks()
    kept = {a + step: b + step for a, b, size in blocks for step in range(size)}
    return {-1: -1, len(source): len(target)} | kept


def _run(places: dict[int, int], start: int, end: int) -> int | None:
    """Where these lines start, if there are any and all of them still follow one another."""
    at = places.get(start)
    if start == end or at is None:
        return None
    return at if all(places.get(start + n) == at + n for n in range(end - start)) else None
