"""A checkpoint's JSON files: parsed strictly like the engine does, with a repair if that fails."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from load_doctor.tools.checkpoint.files import TEXT_LIMIT, CheckpointFile
from load_doctor.tools.checkpoint.hub import HubError
from load_doctor.tools.checkpoint.weights import Damage, placeholder
from load_doctor.tools.text import decode

SALVAGE_LIMIT = 16 << 20
_STRING = r'"(?:[^"\\\n]|\\.)*"'
_CONFLICT = re.compile(
    r"^<{7}.*?\n(.*?)(?:^\|{7}.*?)?^={7}\s*\n(.*?)^>{7}[^\n]*\n?", re.DOTALL | re.MULTILINE
)


@dataclass(frozen=True)
class Document:
    data: dict[str, Any] = field(default_factory=dict)
    damage: Damage | None = None
    line: int = 1
    readings: tuple[dict[str, Any], ...] = ()
    """Lossless repairs of a malformed file. A merge conflict gives two, one for each side."""
    known: bool = True


def read_document(entry: CheckpointFile) -> Document:
    if entry.awaited or entry.size > TEXT_LIMIT:
        return Document(known=False)
    try:
        if damage := placeholder(entry):
            return Document(damage=damage)
        raw = entry.read()
    except HubError:
        return Document(known=False)
    except OSError as error:
        return Document(damage=Damage("unreadable", f"cannot be read: {error.strerror}"))
    line = 1
    try:
        data = json.loads(raw.decode())
        if isinstance(data, dict):
            return Document(data)
        problem = "holds no JSON object"
    except UnicodeDecodeError:
        problem = "is not UTF-8"
    except json.JSONDecodeError as error:
        line = error.lineno
        problem = f"is not valid JSON: {error.msg.partition(' (')[0]} at line {line}"
    except (ValueError, RecursionError):
        return Document(damage=Damage("malformed", "is not valid JSON"))
    return _salvage(raw, problem, line)


def _salvage(raw: bytes, problem: str, line: int) -> Document:
    text = decode(raw) if len(raw) <= SALVAGE_LIMIT else ""
    sides = [_CONFLICT.sub(rf"\{side}", text) for side in (1, 2)]
    readings = [found for side in dict.fromkeys(sides) if (found := _reading(side)) is not None]
    if not readings and (_unclosed(text) or not raw.rstrip().endswith(b"}")):
        return Document(damage=Damage("truncated", "ends in the middle of its JSON"), line=line)
    return Document(damage=Damage("malformed", problem), line=line, readings=tuple(readings))


def _unclosed(text: str) -> int:
    bare = re.sub(_STRING, "", text)
    return bare.count("{") - bare.count("}")


def _reading(text: str) -> dict[str, Any] | None:
    import json_repair

    try:
        data, end = json.JSONDecoder().raw_decode(text.lstrip())
        # Trailing text is left by overwriting a longer file. New keys in it mean a stray brace.
        if isinstance(data, dict) and _keeps_keys(text.lstrip()[end:], data):
            return data
    except ValueError:
        pass
    if "\0" in text:
        return None
    text = text.translate({0x201C: '"', 0x201D: '"', 0xA0: " "})
    plain = {"True": "true", "False": "false", "None": "null"}
    text = re.sub(
        rf"({_STRING}|'[^'\n]*')|\b(True|False|None)\b|/\*.*?\*/|(?://|#)[^\n]*",
        lambda match: match[1] or plain.get(match[2], ""),
        text,
        flags=re.DOTALL,
    )
    try:
        data = json_repair.loads(text)
    except (ValueError, RecursionError):
        return None
    if not isinstance(data, dict) or not data or not _keeps_keys(text, data):
        return None
    # A truncated file has lost keys, and their defaults would describe a different model.
    # Transformers sorts the keys, so if it ends in a complete vocab_size only the brace is lost.
    only_brace = _unclosed(text) == 1 and re.search(r'"vocab_size": *\d+\s*\n\s*\Z', text)
    return data if _unclosed(text) <= 0 or only_brace else None


def _keeps_keys(text: str, data: dict[str, Any]) -> bool:
    kept = json.dumps(data, ensure_ascii=False)
    return all(f'"{key}":' in kept for key in re.findall(r'"([\w.]+)"\s*:', text))
