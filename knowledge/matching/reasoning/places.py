"""Where an error was raised, in a form that can be compared with the names of options."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from load_doctor.tools.domain.report import Frame, Report, RootError
from load_doctor.tools.logs.observations import observations

_DECAY = 0.87
"""Each frame weighs this fraction of the next inner one."""
_MOST_FRAMES = 30
_PACKAGE_PATH = re.compile(
    r"(?:.*/(?=(?:vllm|sglang)/(?!.*-packages/))|.*(?:-packages|\.egg)/"
    r"|.*/(?=(?:tensorrt_llm|transformers_modules|vllm_[a-z]+)/))(.+)"
)
_PLUMBING = re.compile(r"torch/(?:nn/modules/module|utils/_\w+|_ops)\.py|contextlib|^<")
# Every call passes through these, whichever feature fails further in.
_PASS_THROUGH = re.compile(
    r"__call__|\w*wrapper|wrapped\w*|inner|decorat\w+|collective_rpc|\w*(?:execute|run)_method"
    r"|worker_(?:main|busy_loop)|__(?:enter|exit)__|result|get_response"
)
_NATIVE_PLACE = re.compile(
    r"((?:[\w-]+/)?[\w-]+\.(?:cuh?|cpp|cc|hip|hpp|m))[:(]\d+|^#\d+ +0x\w+ in ([\w:]+)"
    r"|\((_Z\w+|[a-z]\w+)\+0x\w+\)|^#\d+ +0x\w+ (\w+) \(lib",
    re.MULTILINE,
)
# llama.cpp prints no traceback, but says which of the launch's files it was loading.
_LOADING = re.compile(
    r"failed to load (draft model)|loading (draft model).*\n.*error loading model"
    r"|(clip_init): failed"
)
_DUMPED = re.compile(r"^ *(\w+) \(([\w./-]+\.py):\d+\)$", re.MULTILINE)
"""A frame as py-spy prints it, innermost first."""
_SOURCE_FILE = re.compile(r"(?<![\w/.-])(?:[\w.-]{1,60}/){0,12}\w{1,60}\.(?:py|cuh?|cpp)\b")
_TOLD = 0.75
"""The weight of a source file that the reporter names in a sentence about the trouble."""
_ABBREVIATIONS = {
    "attn": "attention",
    "speculative": "spec",
    "speculator": "spec",
    "quantization": "quant",
    "compilation": "compile",
}


@dataclass(frozen=True)
class Place:
    module: str
    """As `vllm/v1/engine/core`."""
    function: str
    weight: float
    """1 for the innermost frame."""

    def __str__(self) -> str:
        return f"{self.module.replace('/', '.')} {self.function}".strip()

    @cached_property
    def terms(self) -> frozenset[str]:
        """Its words, and each run of them joined, so that `deepgemm` finds `deep_gemm`."""
        found = words(f"{self.module} {self.function}")
        ends = range(1, len(found) + 1)
        return frozenset("".join(found[max(0, end - n) : end]) for end in ends for n in range(1, 6))


def words(name: str) -> list[str]:
    """The stems of the words in an identifier, a flag or a path."""
    parts = re.findall(r"[a-z0-9]+", re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", name).lower())
    return [
        re.sub(r"(?<=\w{3})(?:ing|ers?|es?|s)$", "", _ABBREVIATIONS.get(part, part))
        for part in parts
    ]


def short_path(frame: Frame) -> str:
    """From the package's folder on."""
    path = frame.path.replace("\\", "/")
    inside = _PACKAGE_PATH.match(path)
    if inside or not (path.startswith(("/", ".", "~")) or ":" in path):
        return inside[1] if inside else path
    return "/".join(path.split("/")[-2:])


def own_frames(report: Report) -> list[Frame]:
    """The root error's frames, innermost first, without torch's and Python's call machinery."""
    frames = report.error.frames if report.error else []
    return [frame for frame in reversed(frames) if not _PLUMBING.search(frame.path)]


def places_of(report: Report) -> list[Place]:
    """Innermost first. For native code, the source files and symbols that the log names."""
    if report.error and report.error.frames:
        return _logged(report, report.error, own_frames(report))
    dumped = [Frame(path=path, function=name) for name, path in _DUMPED.findall(report.text)]
    error = report.error or RootError(message="")
    told = _SOURCE_FILE.findall(" ".join(observations(report.prose).failing))[:_MOST_FRAMES]
    named = [Place(short_path(Frame(path=path)).removesuffix(".py"), "", _TOLD) for path in told]
    return [*(_logged(report, error, dumped) if report.error or dumped else []), *named]


def _logged(report: Report, error: RootError, frames: list[Frame]) -> list[Place]:
    native = ["".join(found) for found in _LOADING.findall(report.text)]
    native += _native(error.message)
    if not error.frames:
        warnings = set(report.warnings)
        native += _native("\n".join(x for x in report.text.split("\n") if x not in warnings))
    places = [Place(name, "", _DECAY**depth) for depth, name in enumerate(dict.fromkeys(native))]
    outer = [f for other in report.chained for f in reversed(other.frames)]
    weight = 1.0
    for index, frame in enumerate([*frames, *outer]):
        module = short_path(frame).removesuffix(".py").removesuffix("/__init__")
        if not (index and _PASS_THROUGH.fullmatch(frame.function or "")):
            places.append(Place(module, frame.function or "", weight))
            # However deep a library's own stack is, it is one step away from its caller.
            weight *= _DECAY if module.startswith(f"{report.engine}/") else 0.98
    return places[: _MOST_FRAMES * 2]


def _native(text: str) -> Iterator[str]:
    for found in _NATIVE_PLACE.findall(text)[:_MOST_FRAMES]:
        yield re.sub(r"\d+(?=[a-z]{3})", " ", "".join(found))[:120]
