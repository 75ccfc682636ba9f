"""From a file or a pipe to text, a piece at a time."""

import codecs
import os
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import BinaryIO

from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.logs.wordings import KILLED
from load_doctor.tools.secrets import printable
from load_doctor.tools.text import encodings_of

MAX_BYTES = 256 * 2**20
PIECE = 2**20

_FORMATS = {
    b"\x1f\x8b": "a gzip archive; unpack it first",
    b"PK\x03\x04": "a zip archive; unpack it first",
    b"\xfd7zXZ": "an xz archive; unpack it first",
    b"\x28\xb5\x2f\xfd": "a zstd archive; unpack it first",
    b"\x89PNG": "an image; paste the log as text",
    b"\xff\xd8\xff": "an image; paste the log as text",
    b"%PDF-": "a PDF; paste the log as text",
    b"GGUF\x03": "a GGUF model; give the engine's log, or use `doctor check`",
}
_CONTROL = re.compile("[\x01-\x06\x0e-\x1a\x1c-\x1f]")


def label(source: str) -> str:
    return "standard input" if source == "-" else printable(source).replace("\n", " ")


def pieces(source: str) -> Iterator[str]:
    name = label(source)
    try:
        with ExitStack() as stack:
            if source != "-":
                stream: BinaryIO = stack.enter_context(Path(source).open("rb"))
                _check_size(os.fstat(stream.fileno()).st_size, name)
            elif sys.stdin is None:
                raise DoctorError("standard input is closed")
            else:
                stream = sys.stdin.buffer
            yield from decoded(stream, name)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise DoctorError(f"cannot read {name}: {reason}") from error


def decoded(stream: BinaryIO, name: str) -> Iterator[str]:
    data = stream.read(PIECE)
    decoder = codecs.getincrementaldecoder(_encoding(data, name))(errors="replace")
    size = 0
    while data:
        size += len(data)
        _check_size(size, name)
        yield decoder.decode(data).removeprefix("\ufeff")
        data = stream.read(PIECE)
    yield decoder.decode(b"", final=True)


def _check_size(size: int, name: str) -> None:
    if size > MAX_BYTES:
        raise DoctorError(
            f"{name} is larger than {MAX_BYTES // 2**20} MB; give the part around the first error"
        )


def _encoding(head: bytes, name: str) -> str:
    for magic, what in _FORMATS.items():
        if head.startswith(magic):
            raise DoctorError(f"{name} is {what}")
    # A shell's translation of "Killed" may be the only word that tells the code page.
    found = encodings_of(head)
    last = head[-2000:].splitlines()
    killed = (e for e in found for line in last if KILLED.search(line.decode(e, "replace")))
    encoding = next(killed, found[0])
    # Log rotation by truncation leaves a run of zeros before the text.
    body = head.decode(encoding, "replace").strip("\0")
    controls = len(_CONTROL.findall(body))
    if (
        controls > max(2, len(body) / 50)
        or body.count("\0") > len(body) * 0.6
        or (head and not body)
    ):
        raise DoctorError(f"{name} is binary, not a log")
    return encoding
