"""One launch in the worker: its stages in order, and then any number of checkpoints."""

import argparse
import json
import re
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NoReturn

import torch

from load_doctor.tools.rehearsal_worker import errors
from load_doctor.tools.rehearsal_worker.audit import Audit
from load_doctor.tools.rehearsal_worker.child import Child
from load_doctor.tools.rehearsal_worker.driver import Driver, Unrehearsable
from load_doctor.tools.rehearsal_worker.feed import Feeder, Header
from load_doctor.tools.rehearsal_worker.isolation import disturbances, run_thread_pools_inline
from load_doctor.tools.rehearsal_worker.meta import Weightless, applied
from load_doctor.tools.rehearsal_worker.reference import saved_shapes

_DTYPES = {
    "F64": "float64",
    "F32": "float32",
    "F16": "float16",
    "BF16": "bfloat16",
    "BOOL": "bool",
    **{f"I{bits}": f"int{bits}" for bits in (8, 16, 32, 64)},
    **{f"U{bits}": f"uint{bits}" for bits in (8, 16, 32, 64)},
    "F8_E4M3": "float8_e4m3fn",
    "F8_E5M2": "float8_e5m2",
    "F8_E8M0": "float8_e8m0fnu",
    "C64": "complex64",
}


def _raise_argument_error(parser: argparse.ArgumentParser, message: str) -> NoReturn:
    raise errors.ArgumentError(message)


class Session:
    """`outcome` holds the fields of a `Rehearsal`, and how the model is laid out."""

    def __init__(
        self, driver: Driver, arguments: list[str], folder: str | None, pipeline_stage: int | None
    ) -> None:
        """Without a folder only the flags are tried. No stage means the whole model on one rank."""
        self.driver, self.folder = driver, folder or ""
        self.model: Any = None
        self.outcome: dict[str, Any] = {"checked": []}
        argparse.ArgumentParser.error = _raise_argument_error  # type: ignore[method-assign,assignment]
        if not self._run("flags", lambda: driver.parse(arguments)) or not folder:
            return
        own_code = self._own_code() if driver.trusts_code else set()
        whole = pipeline_stage is None
        self.outcome["exact"] = not own_code - {"AutoTokenizer"}
        if not self._run("config", lambda: driver.configure(folder, whole)):
            return
        # Forked now, because building the engine's model patches Transformers' classes.
        self.reference = Child(cache(lambda: saved_shapes(driver.hf_config, folder)))
        # The engine prefers its own config classes to the checkpoint's.
        self.outcome["exact"] |= type(driver.hf_config).__module__.startswith(("vllm.", "sglang."))
        self.outcome |= {"pipeline_stages": driver.pipeline_stages, "is_whole": driver.is_whole}
        if pipeline_stage == 0 and "AutoTokenizer" not in own_code:
            self._run("tokenizer", driver.load_tokenizer)
        self._run("model", lambda: self._build(pipeline_stage or 0))

    def _own_code(self) -> set[str]:
        """The classes that the launch would take from the checkpoint's Python files."""
        classes = set()
        for name in ("config.json", "tokenizer_config.json"):
            with suppress(OSError, ValueError, AttributeError, TypeError):
                mapped = json.loads(Path(self.folder, name).read_bytes()).get("auto_map") or {}
                classes |= set(mapped) if isinstance(mapped, dict) else {"AutoTokenizer"}
        return classes

    def _run(self, stage: str, action: Callable[[], None]) -> bool:
        try:
            action()
        except (Exception, SystemExit) as error:
            traceback.print_exc()
            refusal = errors.describe(error, stage)
            if reason := self._doubt(error, stage):
                self.outcome.setdefault("why_not", f"the {stage} stage did not run: {reason}")
            else:
                self.outcome["checked"].append(stage)
                self.outcome.setdefault("refusal", refusal)
            return False
        self.outcome["checked"].append(stage)
        return True

    def _doubt(self, error: BaseException, stage: str) -> str:
        """Why the real launch might not raise this error. Empty if it would."""
        if stage != "flags" and self.driver.trusts_code:
            asks = any("remote" in str(cause) for cause in errors.causes(error))
            if asks or not self.outcome["exact"]:
                return "it needs the checkpoint's own code"
        if stage in ("config", "model") and disturbances:
            return f"{disturbances[0]}, and then {_reason(error)}"
        # On a GPU, which kernels are available is only known by trying them.
        about_kernels = stage == "model" and re.search(r"(?i)backend|kernel", str(error))
        unsure = isinstance(error, SystemExit) or (self.driver.uses_gpu and about_kernels)
        return _reason(error) if unsure or errors.is_artifact(error, stage) else ""

    def _build(self, pipeline_stage: int) -> None:
        with applied(Weightless(), self.driver.uses_gpu):
            model = self.driver.build(pipeline_stage)
        self.outcome["weight_bytes"] = [sum(p.nbytes for p in model.parameters())]
        self.outcome["source"] = getattr(sys.modules.get(type(model).__module__), "__file__", None)
        self.model = model

    def load(self, tensors: list[Any], files: list[str]) -> dict[str, Any]:
        """What changes in `outcome` when these tensors, from these files, are loaded."""
        run_thread_pools_inline()
        try:
            if sorted(Path(f).name for f in self.driver.weight_files(self.model)) != sorted(files):
                raise Unrehearsable("the engine would read other weight files than were inspected")
            headers = {n: Header(getattr(torch, _DTYPES[d]), tuple(s)) for n, d, s in tensors}
            feeder = Feeder(self.driver, self.model)
            if self.driver.is_whole:
                audit = Audit(feeder, headers, lambda: self.reference.ask() or {})
                found, error = audit.result(), audit.error
            else:
                found, error = {}, feeder.run(headers).error
        except Exception as failure:
            traceback.print_exc()
            return {"why_not": f"the tensors were not loaded: {_reason(failure)}"}
        if error and "refusal" not in self.outcome:
            found["refusal"] = errors.describe(error, "tensors")
        return found | {"checked": [*self.outcome["checked"], "tensors"]}


def _reason(error: BaseException) -> str:
    text = str(error) if isinstance(error, Unrehearsable) else f"{type(error).__name__}: {error}"
    return " ".join(text.split())[:200]
