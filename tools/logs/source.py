"""From a file or a pipe to text, a piece at a time."""

import codecs
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import BinaryIO

from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.logs.wordings import KILLED
from load_doctor.tools.secrets import printable

MAX_BYTES = 256 * 2**20
PIECE = 2**20

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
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
_CODE_PAGES = ["cp1252", "cp1251", "cp1250", "cp866", "gb18030", "cp932", "cp949", "big5"]
_NEVER_IN_TEXT = bytes([*range(1, 7), *range(14, 27), *range(28, 32)])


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
        yield decoder.decode(data)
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
    for mark, encoding in _MARKS.items():
        if head.startswith(mark):
            return encoding
    # Log rotation by truncation leaves a run of zeros before the text.
    body = head.strip(b"\0")
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if abs(even - odd) > len(head) / 5 and min(even, odd) < len(head) / 50:
        encoding = "utf-16-le" if odd > even else "utf-16-be"
        body = head.decode(encoding, "replace").encode()
    else:
        encoding = ""
    unusual = len(body) - len(body.translate(None, _NEVER_IN_TEXT))
    if unusual > max(2, len(body) / 50) or body.count(0) > len(body) * 0.6 or (head and not body):
        raise DoctorError(f"{name} is binary, not a log")
    return encoding or _byte_encoding(body)


def _byte_encoding(data: bytes) -> str:
    text = data.decode("utf-8", "replace")
    broken = text.count("\ufffd") - data.count("\ufffd".encode())
    if broken <= (len(text) - len(text.encode("ascii", "ignore"))) / 4:
        return "utf-8"
    # Only the lines with other than ASCII tell one code page from another.
    lines = [line[:500] for line in data.splitlines() if not line.isascii()][-40:]
    # The shell's word for "Killed" may be the only one, which is too little for statistics.
    for page in _CODE_PAGES:
        if any(KILLED.search(line.decode(page, "replace")) for line in lines):
            return page
    from charset_normalizer import from_bytes

    guess = from_bytes(b"\n".join(lines), cp_isolation=_CODE_PAGES).best()
    return guess.encoding if guess else "cp1252"
