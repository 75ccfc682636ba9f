"""Bytes to text, for files of unknown encoding."""

import codecs
from contextlib import suppress

# With an explicit byte order the byte-order mark stays in the text, so an edited file keeps it.
_UNICODE = ["utf_8", "utf_16_le", "utf_16_be", "utf_32_le", "utf_32_be"]
_CODE_PAGES = ["cp1252", "cp1251", "cp1250", "cp866", "gb18030", "cp932", "cp949", "big5"]


def encodings_of(data: bytes) -> list[str]:
    """The encodings that fit `data`, the most likely first."""
    # Valid UTF-8 needs no guess, and statistics could make a wrong one.
    with suppress(UnicodeDecodeError):
        if "\0" not in codecs.utf_8_decode(data)[0]:
            return ["utf_8"]
    from charset_normalizer import from_bytes

    matches = from_bytes(data, cp_isolation=_UNICODE + _CODE_PAGES)
    return [match.encoding for match in matches] or ["utf_8"]


def decode(data: bytes) -> str:
    return data.decode(encodings_of(data)[0], "replace").removeprefix("\ufeff")
