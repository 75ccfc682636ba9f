"""Lines without their prefixes, oldest first, with each process's lines together."""

import re
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from load_doctor.tools.logs.unwrap import physical_lines
from load_doctor.tools.secrets import mask


@dataclass(frozen=True)
class Line:
    text: str
    level: str = ""
    """`error`, `warning` or `info`, where the prefix says so."""
    process: str = ""
    time: str = ""
    prefix: str = ""
    before_fence: bool = False
    """A Markdown code block begins or ends after it."""


_CLOCK = r"\d\d:\d\d:\d\d(?:[.,]\d{1,9})?"
_DATE = r"(?:\d{4}[-/]\d\d[-/]\d\d|\d\d/\d\d/\d{4}|\d\d-\d\d|[A-Z][a-z]{2} [ \d]?\d)"
_TIME = rf"(?:{_DATE}(?:[T_-]| - | ))?{_CLOCK}(?:Z| ?[+-]\d\d:?\d\d| UTC)?"
_LLAMA_CLOCK = r"\d{1,5}\.\d\d\.\d{3}\.\d{3}"
_LEVEL = r"ERROR|CRITICAL|FATAL|WARNING|WARN|INFO|DEBUG|TRACE"
_ACTOR = r"\((?:[\w.:<>-]{1,80} )?(?:rank=\d+ )?pid=\d+(?:, ?ip=[\w.:]+)?\)"
_VLLM = rf"(?:{_LEVEL}) \d\d-\d\d {_CLOCK} \[?[\w./-]+:\d+\]"
_PREFIX = re.compile(
    r"\s*(?:"
    + "|".join(
        [
            rf"(?P<actor>{_ACTOR}|\[(?:rank|default) ?\d+\]:?|\(raylet\)|\[\d+,\d+\]<std\w+>:)",
            rf"(?P<journal>{_TIME}) [\w.-]+ [\w./@-]+\[\d+\]:",
            rf"\[(?P<stamp>{_TIME})(?P<rank>(?: [A-Z_]{{2,8}}\d+)*)(?: (?P<ray>[EWIC]) \d+ \d+)?\]",
            r"time=(?P<logfmt>\S+) level=(?P<go>\w+) (?:source=\S+ )?(?:msg=)?",
            rf"(?P<time>{_TIME})(?: std(?:out|err) [FP]| -| \|)?(?=\s|$)",
            rf"\[(?P<bracket>{_LEVEL}|[EWI])\]:?",
            rf"(?P<level>{_LEVEL})(?::[\w.]+:|:| +[-|]|(?=\s|$))",
            rf"\[?(?P<glog>[EWIF])(?:\d{{3,4}} {_CLOCK}(?: \d+)?)? [\w./-]+:\d+\]",
            rf"{_LLAMA_CLOCK} (?P<llama>[EWID])(?= )",
            r"\[?[\w./-]{1,100}\.(?:(?:py|cc|cpp):\d+(?:\]| --)|go:\d+:)",
            r"\[(?:TensorRT-LLM|TRT-LLM|TRT|std(?:out|err)|pod/[\w./-]+|[\w-]+ std(?:out|err)|\d+"
            r"|RANK \d+)\]",
            r"(?:shard-manager: |download: )?text_generation_(?:launcher|router)[\w:]*:(?= )",
            r"(?P<service>[A-Za-z][\w.-]{0,60}) +\|(?= |$)",
            r"(?P<task>\d{1,3}):(?= )",
            r"[>|](?= |$|>(?!> ))",
        ]
    )
    + ") ?"
)
_NEXT_RECORD = re.compile(
    rf"(?:[\w.-]{{1,40}} +\| )?(?:{_ACTOR} ?|\[rank\d+\]: ?){{1,3}}(?:{_VLLM})?|{_VLLM}"
    rf"|\[\d{{4}}-\d\d-\d\d {_CLOCK}(?: [A-Z]+\d+)*(?: [EWIC] \d+ \d+)?\]"
    rf"|(?<= )(?:\d{{4}}-\d\d-\d\dT{_CLOCK}Z +(?:{_LEVEL}) |time=\d{{4}}-|{_LLAMA_CLOCK} [EWID] )"
    r"|(?<=[^:EWID] )(?:llama|llm|ggml|gguf|common|mtmd|clip)_\w{3,60}: "
)
_NEXT_PART = re.compile(
    r"(?<=\S)(?:[ \t]{1,60}|(?<=[`\"']))(?=File \"[^\"]{1,300}\", line \d"
    r"|Traceback \(most recent call last\)|During handling of the above|The above exception was)"
)
_NEXT_ERROR = re.compile(
    r"(?<!-)(?<!raise)(?<!except)(?<!Error:)(?<![Ee]xception:)"
    r" (?=(?:[a-z_][\w.]{0,80}\.)?(?:[A-Z]\w{1,60}(?:Error|Exception)|Exception)"
    r"(?:\(\w+\))?(?::| ?$))"
)
_PROGRESS = re.compile(
    r"\d+%(?:\|[^|]{0,200}\|| Completed \|) ?[\d.]+\w{0,2}/[\d.]+\w{0,2} \[[^\]]{0,60}\]"
)
_FENCE = re.compile(r"\s*```\w*\s*$")
_NOISE = re.compile(rf"[\s^~]*$|{_FENCE.pattern}|\s*</?(?:details|summary|pre|code)>\s*$")
_LEVELS = {"E": "error", "C": "error", "F": "error", "W": "warning"}


def read_lines(text: str) -> list[Line]:
    # Masking spans lines, because a command may continue after a backslash.
    physical = mask("\n".join(physical_lines(text))).split("\n")
    records = [[_stripped(part) for part in _records(line)] for line in physical if line]
    if _newest_first([line for record in records for line in record]):
        records.reverse()
    lines = [part for record in records for line in record for part in _unflattened(line)]
    for at in range(1, len(lines)):
        if _FENCE.match(lines[at].text):
            lines[at - 1] = replace(lines[at - 1], before_fence=True)
    return _by_process([line for line in lines if not _NOISE.match(line.text)])


def _records(line: str) -> list[str]:
    """Several records share a line when line ends were lost, or after a progress bar."""
    if "%" in line:
        line = _PROGRESS.sub("\\g<0>\n", line)
    parts = []
    for piece in line.split("\n"):
        starts = [found.start() for found in _NEXT_RECORD.finditer(piece)] if ":" in piece else []
        own_prefix = len(_stripped(piece).prefix) if starts else 0
        cuts = [0, *(start for start in starts if start > own_prefix), len(piece)]
        parts += [piece[start:end] for start, end in pairwise(cuts)]
    return parts


def _stripped(line: str) -> Line:
    at, level, process, time = 0, "", "", ""
    for _ in range(16):
        found = _PREFIX.match(line, at)
        if not found:
            break
        at = found.end()
        for name, value in found.groupdict().items():
            if not value:
                continue
            if name in {"actor", "rank", "service", "task"}:
                process += value
            elif name in {"journal", "stamp", "logfmt", "time"}:
                time = time or value
            else:
                level = _LEVELS.get(value[0].upper(), "info")
    return Line(line[at:].rstrip(), level, process, time, line[:at])


def _unflattened(line: Line) -> list[Line]:
    if 'File "' not in line.text and "Traceback" not in line.text and "raise " not in line.text:
        return [line]
    parts = []
    for part in _NEXT_PART.split(line.text):
        in_traceback = (
            part.lstrip().startswith(('File "', "Traceback", "raise ")) or '", line ' in part
        )
        parts += _NEXT_ERROR.split(part, maxsplit=1) if in_traceback else [part]
    return [replace(line, text=part) for part in parts]


def _newest_first(lines: list[Line]) -> bool:
    texts = [line.text.strip() for line in lines if not _NOISE.match(line.text)]
    votes = 0
    for before, after in pairwise(texts):
        votes += before.startswith('File "') and after.startswith("Traceback (most")
        votes -= after.startswith('File "') and before.endswith("(most recent call last):")
        votes += _raises(after, before) - _raises(before, after)
    if votes:
        return votes > 0
    times = [line.time for line in lines if line.time]
    steps = [after < before for before, after in pairwise(times) if after != before]
    return len(steps) >= 2 and sum(steps) > len(steps) * 0.8


def _raises(source: str, error: str) -> bool:
    return source.startswith(("raise ", "assert ")) and bool(re.match(r"[\w.]+Error\b", error))


def _by_process(lines: list[Line]) -> list[Line]:
    """Separate the interleaved tracebacks of different ranks."""
    ordered = []
    for _, run in groupby(lines, key=lambda line: (bool(line.process), line.level == "info")):
        by_process: dict[str, list[Line]] = {}
        for line in run:
            by_process.setdefault(line.process, []).append(line)
        ordered += [line for own in by_process.values() for line in own]
    return ordered
