"""The one exit for text that may hold a secret or a terminal escape."""

import re

MASK = "***"
_TOKEN = re.compile(r"\b(hf_|sk-|gh[pousr]_|github_pat_)[A-Za-z0-9_-]{16,}")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def mask(text: str) -> str:
    return _TOKEN.sub(rf"\1{MASK}", text)


def printable(text: str) -> str:
    """Masked, and without characters that a terminal would act on."""
    return _CONTROL.sub("", mask(text))
