"""The bytes of a file that is not written yet: ranges of other files, and computed blocks."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple, Protocol

DISK_BLOCK = 4096


class Readable(Protocol):
    def read(self, start: int, length: int) -> bytes: ...


@dataclass(frozen=True, eq=False)
class Computed:
    compute: Callable[[], bytes]

    def read(self, start: int, length: int) -> bytes:
        return _result(self.compute)[start : start + length]


@lru_cache(maxsize=1)
def _result(compute: Callable[[], bytes]) -> bytes:
    """A block is read in many small parts, one after the other."""
    return compute()


class Span(NamedTuple):
    source: Readable
    start: int
    size: int


class Content:
    """Cutting and joining only moves offsets. Nothing is read until `read` is called."""

    __slots__ = ("_ends", "size", "spans")

    def __init__(self, spans: Iterable[Span]) -> None:
        self.spans: list[Span] = []
        for span in spans:
            last = self.spans[-1] if self.spans else None
            if last and last.source is span.source and last.start + last.size == span.start:
                self.spans[-1] = last._replace(size=last.size + span.size)
            elif span.size:
                self.spans.append(span)
        self._ends = list(accumulate(span.size for span in self.spans))
        self.size = self._ends[-1] if self._ends else 0

    @classmethod
    def of(cls, data: bytes) -> "Content":
        return cls([Span(_Literal(data), 0, len(data))])

    @classmethod
    def computed(cls, size: int, compute: Callable[[], bytes]) -> "Content":
        return cls([Span(Computed(compute), 0, size)])

    @classmethod
    def joined(cls, parts: Iterable["Content"]) -> "Content":
        return cls(span for part in parts for span in part.spans)

    def cut(self, start: int, size: int) -> "Content":
        spans, index, end = [], bisect_right(self._ends, start), min(start + size, self.size)
        while start < end:
            span, taken = self.spans[index], min(end, self._ends[index]) - start
            spans.append(
                Span(span.source, span.start + span.size - self._ends[index] + start, taken)
            )
            start, index = start + taken, index + 1
        return Content(spans)

    def padding_after(self, header: int, alignment: int) -> int:
        """The padding after a header that leaves most data at its old offset within a disk block.

        Only then can a file system share the blocks with the original, and not copy them.
        """
        shared: Counter[int] = Counter({-header % alignment: 1})
        for span, end in zip(self.spans, self._ends, strict=True):
            padding = (span.start + span.size - end - header) % DISK_BLOCK
            if not isinstance(span.source, Computed) and (header + padding) % alignment == 0:
                shared[padding] += span.size
        return shared.most_common(1)[0][0]

    def read(self, start: int = 0, length: int | None = None) -> bytes:
        part = self.cut(start, self.size if length is None else length)
        return b"".join(span.source.read(span.start, span.size) for span in part.spans)


class _Literal(NamedTuple):
    data: bytes

    def read(self, start: int, length: int) -> bytes:
        return self.data[start : start + length]
