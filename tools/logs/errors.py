"""Finds the errors in a log and picks the root error."""

import re
from dataclasses import dataclass, field
from enum import IntEnum

from load_doctor.tools.domain.report import Frame, RootError
from load_doctor.tools.logs import wordings
from load_doctor.tools.logs.lines import Line

_LONGEST_MESSAGE = 3_000
_MOST_LINES = 24
_MOST_FRAMES = 80

_TYPE = (
    r"(?P<type>(?:[A-Za-z_]\w{0,60}\.){0,8}(?:[A-Z]\w{0,60}(?:Error|Exception|ErrorType)|Exception"
    r"|KeyboardInterrupt|SystemExit|StopIteration|(?<=\.)(?:Error|error|gaierror|timeout)"
    r"|OutOfResources|(?<=\.)[A-Z]\w{3,60}(?=: )))(?:\((?P<inner>\w+)\))?"
)
_RAISED = re.compile(rf"[\s`'\"*+-]{{0,40}}{_TYPE}(?:: ?(?P<message>.*)|[`*\s]*$)")
_AFTER_PREFIX = re.compile(
    rf"(?!.{{0,200}}\b(?:raise|except) ).{{0,200}}?[\s,|\]]{_TYPE}(?:: (?P<message>.*)|$)"
)
_QUOTED = re.compile(rf"(?<![\w.]){_TYPE}(?:: |\((?=[\"']))(?P<message>.+)")
_FRAME = re.compile(
    r"(?:File \"|^\s*\"?)(?P<path>[^\"]{1,400})\", line (?P<line>\d{1,7})"
    r"(?:,? in ?(?P<function>[\w<>.]*))?"
)
_OTHER_FRAME = re.compile(
    r"\s*(?:File )?(?P<path>(?:[~/<A-Z][^\s:]{0,2}:?|[\w.]{1,40}/)[^\s:]{1,300}?(?:\.py|>))"
    r"(?::(?P<line>\d{1,7}),?)?(?: in (?P<function>[\w<>.]+)|(?<=\d)$)"
)
_CHAINING = re.compile(r"\s*(?:During handling of the above|The above exception was)")
_SOURCE = re.compile(r"\s*(?:-*> ?)?(?:\d+ +)?(?:raise|except|assert|return|class|def|if|with|#)\b")
_NEW_RECORD = re.compile(
    r"\s*(?:Traceback \(|Process [\w:-]+:$|Exception (?:ignored|in thread)|#{1,4} |\$ |>>> "
    r"|Loading "
    r"|(?:\(\S+\) )?(?:\S+@\S+[:\s].{0,200}[$#]|PS \w:)|\S+\.py:\d+: |Collecting env|frame #\d"
    r"|terminate called|Exception raised from|Before submitting|\*\*[A-Z]|"
    r"(?:vllm serve|python3? -m) |.{0,80}\"(?:GET|POST) /\S* HTTP/)"
)
_BARE_LOOKUP = re.compile(r"(?:KeyError|StopIteration|IndexError|\S*Empty)$")


class Rank(IntEnum):
    """The error with the lowest rank is the root."""

    EXCEPTION = 0
    NATIVE = 1
    MENTIONED = 2
    SIGNAL = 3
    VAGUE = 4
    FOLLOW_ON = 5
    WRAPPER = 6
    SURVIVED = 7


@dataclass
class FoundError:
    error: RootError
    rank: Rank
    first: int
    last: int
    chain: int = -1


@dataclass
class _Traceback:
    first: int = -1
    frames: list[Frame] = field(default_factory=list)
    source: str = ""
    survived: bool = False


def find_errors(lines: list[Line]) -> list[FoundError]:
    found: list[FoundError] = []
    trace, chain, chained, taken = _Traceback(), 0, False, -1
    for index, line in enumerate(lines):
        text = line.text
        if _CHAINING.match(text):
            chained = True
        elif "Traceback (most recent" in text and not _RAISED.match(text):
            before = lines[max(0, index - 1)].text
            survived = line.level == "warning" or before.startswith("Exception ignored")
            trace = _Traceback(index, survived=survived)
        elif frame := _frame(text):
            trace.first = index if trace.first < 0 else trace.first
            trace.frames.append(frame[0])
            trace.source = frame[1]
        elif raised := _raised(line, in_traceback=bool(trace.frames)):
            chain += not chained
            message, taken = _message(raised["message"] or "", lines, index)
            error = _exception(raised, message, trace)
            rank = _rank(error, Rank.EXCEPTION)
            if trace.survived or line.level == "warning":
                rank = Rank.SURVIVED
            found.append(
                FoundError(error, rank, index if trace.first < 0 else trace.first, taken, chain)
            )
            # Ray prints RayTaskError(...) in the middle of the traceback, so keep its frames.
            trace, chained = _Traceback(frames=trace.frames if raised["inner"] else []), False
        elif trace.frames and not trace.source:
            trace.source = text.strip()
        elif index > taken and (other := _without_traceback(line)):
            found.append(FoundError(*other, index, index))
    if trace.frames and not trace.survived:
        found.append(_cut_off(trace, len(lines) - 1))
    return found


def choose_root(found: list[FoundError]) -> FoundError | None:
    """The first of the errors that name a cause most directly."""
    root = min((f for f in found if f.rank < Rank.SURVIVED), key=lambda f: f.rank, default=None)
    if root is None:
        return None
    if root.rank == Rank.EXCEPTION and _BARE_LOOKUP.match(root.error.type or ""):
        # Libraries often catch a KeyError and raise a clearer error from it.
        later = (f for f in found if f.chain == root.chain and f.first > root.first)
        root = next((f for f in later if f.rank == Rank.EXCEPTION), root)
    # An issue's title or first line often repeats the error, without its frames.
    same = (f for f in found if f.error.frames and str(f.error)[:60] == str(root.error)[:60])
    return root if root.error.frames else next(same, root)


def is_harmless(line: Line) -> bool:
    if line.level == "warning":
        return not wordings.NATIVE.search(line.text[:600].strip()) or "fall" in line.text.lower()
    return bool(wordings.HARMLESS.search(line.text[:600])) and not _RAISED.match(line.text)


def _frame(text: str) -> tuple[Frame, str] | None:
    found = _FRAME.search(text[:2000]) if '", line ' in text else _OTHER_FRAME.match(text)
    if not found or (found.start() > 40 and _QUOTED.search(text[: found.start()])):
        return None
    frame = Frame(
        path=found["path"].strip(),
        line=int(found["line"]) if found["line"] else None,
        function=found["function"] or None,
    )
    return frame, text[found.end() :].strip() if found.re is _FRAME else ""


def _raised(line: Line, in_traceback: bool) -> re.Match[str] | None:
    # Inside a traceback, allow for a line prefix that `lines.py` did not recognize.
    raised = _RAISED.match(line.text) or (_AFTER_PREFIX.match(line.text) if in_traceback else None)
    return None if not raised or (line.level == "info" and not raised["message"]) else raised


def _message(start: str, lines: list[Line], index: int) -> tuple[str, int]:
    """An exception's message continues until the next log record begins, or its code block ends."""
    own, parts, last = lines[index], [start], index
    complete = bool(re.fullmatch(r"'[^']*'", start)) or ":" not in own.text
    # What follows a wrapper or a follow-on error may be the cause, so it is not appended.
    complete |= any(kind.search(start[:600]) for kind in (wordings.WRAPPER, wordings.FOLLOW_ON))
    for line in () if complete else lines[index + 1 : index + _MOST_LINES]:
        text = line.text
        if (
            line.process not in {own.process, ""}
            or (lines[last].before_fence and any(parts) and not parts[-1].endswith(":"))
            or (line.level != own.level and (line.level or own.level == "warning"))
            or (line.prefix.strip() and not own.prefix.strip())
            or any(pattern.match(text) for pattern in (_NEW_RECORD, _CHAINING, _RAISED))
            or _frame(text)
            or wordings.KILLED.search(text)
            or wordings.WRAPPER.search(text[:600])
            or wordings.HARMLESS.search(text[:600])
        ):
            break
        parts.append(text.strip())
        last += 1
    return "\n".join(parts).strip()[:_LONGEST_MESSAGE], last


def _exception(raised: re.Match[str], message: str, trace: _Traceback) -> RootError:
    name = raised["type"].rpartition(".")[2]
    if raised["inner"]:
        name = f"{name}({raised['inner']})"
    if name == "ValidationError":
        message = re.sub(
            r" ?\[type=\w+, input_value=.*|\s*For further information visit \S+", "", message
        )
    message = re.sub(r"^\[address=\S+, pid=\d+\] ", "", message)
    if raised.string.lstrip().startswith("**"):
        message = message.replace("**", "")
    if message.count("`") % 2:
        message = message.rstrip("` ")
    if not message and trace.source.startswith("assert"):
        # Without a message, the condition is all that tells one failed assertion from another.
        message = trace.source[:300]
    frames = trace.frames[-_MOST_FRAMES:]
    return RootError(type=name, message=message, frames=frames, source=trace.source[:200])


def _rank(error: RootError, otherwise: Rank) -> Rank:
    first_line = str(error).partition("\n")[0][:600]
    if wordings.WRAPPER.search(first_line) and not _carries_cause(first_line):
        return Rank.SIGNAL if wordings.CORE_KILLED.search(first_line) else Rank.WRAPPER
    return Rank.FOLLOW_ON if wordings.FOLLOW_ON.search(first_line) else otherwise


def _carries_cause(text: str) -> bool:
    """Whether a wrapper quotes the error that it wraps."""
    return bool(
        re.search(r"failed with error '.{8}|\.gguf'?: \w.{8}|(?:error|exception)='\w", text)
    )


def _without_traceback(line: Line) -> tuple[RootError, Rank] | None:
    text = line.text.strip()[:_LONGEST_MESSAGE]
    if wordings.KILLED.search(text):
        return RootError(message="Killed"), Rank.SIGNAL
    start = text[:600]
    if _SOURCE.match(text) or (line.level == "info" and "llama" not in start):
        return None
    if quoted := _QUOTED.search(start):
        error = _exception(quoted, text[quoted.start("message") :], _Traceback())
        rank = Rank.MENTIONED
    else:
        error = RootError(message=text)
        if wordings.NATIVE.search(start):
            rank = Rank.NATIVE
        elif wordings.SIGNAL.search(start):
            return error, Rank.SIGNAL
        elif wordings.WRAPPER.search(start) or (
            wordings.FAILING.search(start) and (line.level or not wordings.PROSE.search(start))
        ):
            rank = Rank.VAGUE
        else:
            return None
    return error, Rank.SURVIVED if is_harmless(line) else _rank(error, rank)


def _cut_off(trace: _Traceback, last: int) -> FoundError:
    """A traceback that was pasted without its last line. Its `raise` may still name the error."""
    raised = re.match(r"raise ([\w.]+)\((?:f?[\"'](.{8,}))?", trace.source)
    error = RootError(
        type=raised[1].rpartition(".")[2] if raised else None,
        message=((raised[2] or "").rstrip("\"')") if raised else "") or trace.source[:300],
        frames=trace.frames[-_MOST_FRAMES:],
    )
    has_message = (raised and raised[2]) or trace.source.startswith("assert")
    return FoundError(
        error, _rank(error, Rank.VAGUE) if has_message else Rank.WRAPPER, trace.first, last
    )
