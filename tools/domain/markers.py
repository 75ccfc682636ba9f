"""Markers: the tags, such as <tool_call> or [INST], that give a model's text its structure."""

import re

FENCE = "```json"
_TAG = r"</?([|｜◁]?[A-Za-z_][\w|｜▁:.-]{1,40})(?=[>= ]|$)|\[/?([A-Z][A-Z_]{3,30})\]"  # noqa: RUF001


def markers_in(text: str) -> set[str]:
    """An opening and a closing tag are the same marker, and attributes are left out."""
    plain = re.sub(r"\?P<\w+>|\\", "", text.replace("\\n", " "))
    found = {f"<{tag}>" if tag else f"[{bracketed}]" for tag, bracketed in re.findall(_TAG, plain)}
    return found | ({FENCE} if FENCE in plain else set())
