"""Text whose offsets map back to its file through any layers of quoting."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.text import encodings_of

MAX_BYTES = 2 << 20
MAX_STEPS = 20_000
# Unlike Path's methods, these do not raise for a name that is too long, or in a forbidden folder.
exists, is_dir = os.path.exists, os.path.isdir


def is_readable(path: Path) -> bool:
    return os.path.isfile(path) and os.access(path, os.R_OK)  # noqa: PTH113


class Unfollowed(DoctorError):
    """A file that may well be sound, and that cannot be read from start to end here."""


@dataclass(frozen=True)
class Edit:
    path: Path | None
    """None is the command line that the user typed."""
    start: int
    end: int
    new: str
    encoding: str | None = None
    """What the file is saved in from now on."""


@dataclass(frozen=True, eq=False)
class Text:
    value: str
    path: Path | None = None
    outer: "Text | None" = None
    span: tuple[int, int] = (0, 0)
    escape: Callable[[str], str] = str
    exact: Sequence[int] | None = None

    def inner(self, start: int, end: int, value: str, escape: Callable[[str], str] = str) -> "Text":
        """The decoded value of a quoted or folded string between two offsets."""
        return Text(value, self.path, self, (start, end), escape)

    @property
    def is_whole_file(self) -> bool:
        if self.outer is None:
            return self.path is not None
        return self.exact is not None and self.outer.is_whole_file

    def without(self, pattern: str, escape: Callable[[str], str] = str) -> "Text":
        dropped = {i for found in re.finditer(pattern, self.value) for i in range(*found.span())}
        if not dropped:
            return self
        kept = [index for index in range(len(self.value)) if index not in dropped]
        bounds = [kept[0] if kept else 0, *(index + 1 for index in kept)]
        value = "".join(self.value[index] for index in kept)
        return Text(value, self.path, self, escape=escape, exact=bounds)

    def edit(self, start: int, end: int, new: str) -> Edit:
        if self.outer is None:
            return Edit(self.path, start, end, new)
        return self.outer.edit(self._bounds[start], self._bounds[end], self.escape(new))

    def line(self, offset: int) -> int:
        if self.outer is None:
            return self.value.count("\n", 0, offset) + 1
        return self.outer.line(self._bounds[offset])

    def around(self, start: int, end: int) -> tuple[str, str]:
        """The text before a span on its first line, and after it on its last."""
        return self.value[:start].rpartition("\n")[2], self.value[end:].partition("\n")[0]

    @cached_property
    def _bounds(self) -> Sequence[int]:
        """Maps each offset in this text to an offset in the outer text."""
        if self.exact is not None or self.outer is None:
            return self.exact or range(len(self.value) + 1)
        first, last = self.span
        raw = self.outer.value[first:last]
        if raw == self.value:
            return range(first, last + 1)
        places = [*_aligned(self.value, raw), len(raw)]
        # Folded indentation maps to the adjacent space, and a backslash to the next character.
        bounds = places[:1]
        for char, place, following in zip(self.value, places, places[1:], strict=False):
            escaped = following > place + 1 and raw[following - 1] == "\\"
            reaches = char.isspace() or raw[place : place + 1] != char
            bounds.append(following - escaped if reaches else min(place + 1, following))
        return [first + bound for bound in bounds]


def _aligned(value: str, raw: str) -> Iterator[int]:
    """The offset in `raw` of each character of `value`, which lacks its escapes and indentation."""
    at = 0
    for char in value:
        if char.isspace():
            yield min(at, len(raw))
            # An escape such as `\n` is two characters.
            at += raw[at : at + 1].isspace() or 2 * (raw[at : at + 1] == "\\")
        else:
            # A character that is written as a numeric escape is not found.
            found = raw.find(char, at, at + 200)
            yield found if found >= 0 else min(at, len(raw))
            at = max(at, found + 1)


def applied(value: str, edits: Iterable[Edit]) -> str:
    parts, done = [], 0
    for edit in sorted(dict.fromkeys(edits), key=lambda edit: (edit.start, edit.end)):
        parts += [value[done : edit.start], edit.new]
        done = max(done, edit.end)
    return "".join([*parts, value[done:]])


@dataclass
class LaunchFiles:
    """The user's files as they were first read, or as they would be after some edits."""

    read: dict[Path, bytes] = field(default_factory=dict)
    steps: int = 0

    def spend(self, steps: int) -> None:
        """All scripts share one limit, since they can call each other without end."""
        self.steps += steps
        if self.steps > MAX_STEPS:
            raise Unfollowed(f"the scripts have more than {MAX_STEPS} steps")

    def open(self, path: Path) -> Text:
        """The file without a byte-order mark, and with plain line ends."""
        path = path.resolve()
        if path not in self.read:
            self.read[path] = _bytes_of(path)
        value = self.decoded(path)[0]
        if "\0" in value:
            raise DoctorError(f"{path.name} is not a text file")
        ending = "\r\n" if "\r\n" in value else "\n"
        return Text(value, path).without("^\ufeff|\r(?=\n)", lambda new: new.replace("\n", ending))

    def edited(self, edits: Sequence[Edit]) -> dict[Path, bytes]:
        """The new content of each file that the edits touch, in the encoding that it had."""
        contents = {}
        for path in dict.fromkeys(edit.path for edit in edits if edit.path):
            value, encoding = self.decoded(path)
            own = [edit for edit in edits if edit.path == path]
            encoding = next((edit.encoding for edit in own if edit.encoding), encoding)
            value = applied(value, own)
            try:
                contents[path] = value.encode(encoding, "surrogateescape")
            except UnicodeError as error:
                raise DoctorError(f"the edit cannot be saved in {encoding}") from error
        return contents

    def decoded(self, path: Path) -> tuple[str, str]:
        """The text exactly as it is saved, and its encoding."""
        encoding = encodings_of(self.read[path])[0]
        return self.read[path].decode(encoding, "surrogateescape"), encoding


def _bytes_of(path: Path) -> bytes:
    if not path.is_file():
        raise DoctorError(f"{path} is {'not a file' if path.exists() else 'not there'}")
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise DoctorError(f"cannot read {path}: {error.strerror}") from error
    if len(data) > MAX_BYTES:
        raise DoctorError(f"{path.name} is over {MAX_BYTES >> 20} MB, too large for a launch file")
    return data
