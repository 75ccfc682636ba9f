"""Removes the escapes and wrapping that terminals, log shippers and Markdown add to a log."""

import html
import json
import re

from load_doctor.tools.logs.rejoin import rejoined
from load_doctor.tools.secrets import without_escapes

_LINE_END = re.compile("\r+\n|[\r\x0b\x0c\x85\u2028\u2029]")
_ESCAPE_REMAINS = re.compile(
    r"(?:#033|\\033|\\x1[bB]|\\u001[bB]|\\e|\^\[|ESC|[\ufffd\u241b\u2190?])\[[\d;]{0,20}[mKA]"
    r"(?![a-z]{2}\])"
    r"|\ufffd\[[\d;]{1,20}m|\[\d{1,2}(?:;\d{1,3}){0,6}m(?![s\]]\]?\W)"
)
_INSIDE_FRAME = re.compile(r'(?<=\.py",)\n(?=line \d)|(?<=\.py", line)\n(?=\d)')
_CSV_ROW = re.compile(r'\d{13},(?:"(?P<quoted>.*)"|(?P<plain>.*))')
_NOTEBOOK_LINK = re.compile(
    r"\[([^\[\]\n]{1,300})\]\((?:https?://localhost|vscode-|file:)[^)\s]{0,600}\)"
)
_ENTITY = re.compile(r"&(?:quot|amp|lt|gt|nbsp|apos|#\d{2,3}|#x[0-9a-fA-F]{2});")
_JSON_ESCAPE = re.compile(r"\\(?:u[0-9a-fA-F]{4}|[nrt\"'\\/])")
_PLAIN = {"n": "\n", "r": "\r", "t": "\t"}
_MESSAGE_KEYS = ("log", "message", "msg", "MESSAGE", "textPayload", "text", "line", "body", "error")
_TRACE_KEYS = ("exc_info", "exception", "traceback", "stack_trace", "stacktrace")
_LOOK_ALIKES = str.maketrans(
    {"\u201c": '"', "\u201d": '"', "\u2018": "'", "\u2019": "'", "\xa0": " ", "\u2502": " "}
    | dict.fromkeys("\ufeff\u200b\u2771\u256d\u256e\u2570\u256f\u2500")
)


def physical_lines(text: str) -> list[str]:
    """The lines as the program wrote them, still with their prefixes."""
    lines = [part for line in _LINE_END.sub("\n", text).split("\n") for part in _unpacked(line)]
    text = "\n".join(map(without_escapes, lines))
    text = _NOTEBOOK_LINK.sub(r"\1", text).replace("#015", "\n")
    text = _ENTITY.sub(lambda found: html.unescape(found[0]), _ESCAPE_REMAINS.sub("", text))
    text = re.sub(r"<br ?/?>", "\n", text.replace("#012", "\n") if "#012 " in text else text)
    text = re.sub(r"\\([_*])", r"\1", text) if "\\_\\_" in text or 'File "/' in text else text
    text = "\n".join(rejoined(text.translate(_LOOK_ALIKES).split("\n")))
    return _INSIDE_FRAME.sub(" ", text).split("\n")


def _unpacked(line: str, depth: int = 0) -> list[str]:
    """The lines inside a JSON record or an escaped string."""
    inner = _record_text(line) if line.lstrip().startswith(("{", '"')) else None
    if inner is None and (row := _CSV_ROW.fullmatch(line)):
        inner = row["plain"] or (row["quoted"] or "").replace('""', '"')
    if inner is None and _is_escaped(line):
        inner = _JSON_ESCAPE.sub(_unescaped, line)
    if inner is None or depth > 2:
        return [line]
    parts = _LINE_END.sub("\n", inner).removesuffix("\n").split("\n")
    return [found for part in parts for found in _unpacked(part, depth + 1)]


def _record_text(line: str) -> str | None:
    try:
        record = json.loads(line.rstrip(", "))
    except (ValueError, RecursionError):
        return None
    if isinstance(record, str):
        return record if "\n" in record else None
    if isinstance(record.get("fields"), dict):
        record = record["fields"]
    texts = [record.get(key) for key in _MESSAGE_KEYS]
    texts += [text for text in record.values() if isinstance(text, str) and "\n" in text]
    message = next((text for text in texts if isinstance(text, str)), None)
    if message is None or "code" in record:
        return None
    level = str(record.get("level", "")).upper()
    traces = [record.get(key) for key in _TRACE_KEYS]
    traces = [trace for trace in traces if isinstance(trace, str) and trace != message]
    return "\n".join([f"{level} {message}" if level.startswith("WARN") else message, *traces])


def _is_escaped(line: str) -> bool:
    if "\\n" not in line:
        return False
    # Windows paths and chat templates also contain a literal `\n`.
    return bool(
        re.search(r"\\n(?: +File |\s*[A-Z][\w.]{2,60}[: ]|[\[(]\w|\w{1,60}: )", line)
    ) and not (re.search(r"\{%-? |<\|\w+\|>|\[INST\]", line) and "Traceback" not in line)


def _unescaped(found: re.Match[str]) -> str:
    escape = found[0][1:]
    return chr(int(escape[1:], 16)) if escape[0] == "u" else _PLAIN.get(escape, escape)
