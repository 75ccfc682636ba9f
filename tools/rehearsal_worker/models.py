"""The models that the worker has built, each in a process of its own."""

import importlib
import json
import sys
from contextlib import suppress
from typing import Any

from load_doctor.tools.rehearsal_worker.child import Child, Message
from load_doctor.tools.rehearsal_worker.driver import Driver
from load_doctor.tools.rehearsal_worker.session import Session

KEPT = 4
_CRASHED = {"why_not": "the rehearsal's process crashed"}


class _Model:
    """Runs in the forked process, and builds the model when it is first asked."""

    def __init__(self, driver: Driver, launch: Message) -> None:
        self.driver, self.launch = driver, launch
        self.session: Session | None = None

    def answer(self, **load: Any) -> Message:
        known = set(sys.modules)
        session = self.session = self.session or Session(self.driver, **self.launch)
        reply = session.outcome | {"imported": [n for n in list(sys.modules) if n not in known]}
        if load.get("tensors") and session.model is not None:
            loader = Child(session.load)
            reply |= loader.ask(**load) or _CRASHED
            loader.end()
        return reply


class Models:
    def __init__(self, driver: Driver) -> None:
        self.driver = driver
        self.children: dict[str, Child] = {}
        self.to_import: list[str] = []

    def answer(self, launch: Message, load: Message) -> Message:
        key = json.dumps(launch)
        child = self.children.pop(key, None) or self._start(launch)
        if (reply := child.ask(**load)) is None:
            child.end()
            return _CRASHED
        self.to_import += reply.pop("imported")
        self.children[key] = child
        return reply

    def _start(self, launch: Message) -> Child:
        if len(self.children) >= KEPT:
            self.children.pop(next(iter(self.children))).end()
        # What the last model imported, the next one will most likely need as well.
        for name in self.to_import:
            if name.partition(".")[0] in ("vllm", "sglang", "transformers", "torch"):
                with suppress(Exception):
                    importlib.import_module(name)
        self.to_import = []
        return Child(_Model(self.driver, launch).answer)
