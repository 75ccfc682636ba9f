"""Tells an error of the launch from an error that only the rehearsal has."""

import re
import sys
import traceback
from pathlib import Path
from typing import Any

from load_doctor.tools.rehearsal_worker.driver import Unrehearsable
from load_doctor.tools.rehearsal_worker.isolation import REFUSED
from load_doctor.tools.rehearsal_worker.meta import ShapeMismatch

FRAMES = 4
LONGEST_MESSAGE = 600
_OFFLINE = re.compile(
    rf"{REFUSED}|(?i:offline|outgoing traffic|connect to|local_files_only|cached snapshot)"
)
_NO_DEVICE = re.compile(
    r"(?i)\bmeta\b(?!-)|fake|_Inert|unallocated storage|incompatible tensor type|same device"
    r"|re-initialize CUDA|CUDA (error|driver)|NVIDIA driver|process group|not initialized$"
)


def causes(error: BaseException) -> list[BaseException]:
    chain = [error]
    while (inner := chain[-1].__cause__ or chain[-1].__context__) and inner not in chain:
        chain.append(inner)
    return chain


def is_artifact(error: BaseException, stage: str) -> bool:
    """When in doubt it is one: a false alarm is worse than a stage that is not checked."""
    if isinstance(error, ShapeMismatch):
        return False
    if any(isinstance(c, Unrehearsable | MemoryError | RecursionError) for c in causes(error)):
        return True
    frames = traceback.extract_tb(error.__traceback__)
    if _is_ours([frame for frame in frames if not _looks_up(frame)][-1]):
        return not isinstance(error, ArgumentError)
    texts = [f"{type(cause).__name__}: {cause}" for cause in causes(error)]
    if any(map(_OFFLINE.search, texts)):
        return True
    # The order of imports differs from the engine's, and so does what is loaded after a fork.
    if isinstance(error, ImportError) and not isinstance(error, ModuleNotFoundError):
        return True
    if stage not in ("model", "tensors"):
        return any("re-initialize CUDA" in text for text in texts)
    if isinstance(error, OSError) or any(_NO_DEVICE.search(text[:300]) for text in texts):
        return True
    return stage == "model" and _relative(frames[-1].filename).startswith("torch/")


class ArgumentError(Exception):
    """The message with which argparse would have exited."""


def _looks_up(frame: traceback.FrameSummary) -> bool:
    """Such a frame only reports that what its caller asked for does not exist."""
    return "importlib" in frame.filename or frame.name in ("__getattr__", "__getattribute__")


def _is_ours(frame: traceback.FrameSummary) -> bool:
    """Whether the worker's own code failed, as when another release lacks what a driver calls."""
    # The modes only pass a call on to torch, so an error there is the caller's.
    path = Path(frame.filename)
    passing_on = path.name in ("meta.py", "feed.py") and "func(" in (frame.line or "")
    return _in_worker(path) and not passing_on


def _in_worker(path: Path) -> bool:
    return path.parent == Path(__file__).parent or path.name == "rehearsal_driver.py"


def _relative(file: str) -> str:
    roots = [root for root in sys.path if root and Path(file).is_relative_to(root)]
    return str(Path(file).relative_to(max(roots, key=len))) if roots else file


def describe(error: BaseException, stage: str) -> dict[str, Any]:
    """The fields of a `Refusal`."""
    frames = [
        {"file": _relative(f.filename), "line": f.lineno, "function": f.name, "code": f.line or ""}
        for f in traceback.extract_tb(error.__traceback__)
        if not _in_worker(Path(f.filename)) and not _relative(f.filename).startswith("torch/")
    ]
    # Pydantic appends the whole input, and a link to its manual.
    message = re.sub(
        r"(?s) \[type=\w+, input_value=.*?(errors\.pydantic\.dev\S+|$)", "", str(error)
    )
    message = " ".join(message.split())[:LONGEST_MESSAGE]
    kind = "RuntimeError" if isinstance(error, ShapeMismatch) else type(error).__name__
    return {"stage": stage, "type": kind, "message": message, "frames": frames[-FRAMES:]}
