"""Verified repairs, one JSON file each, in a folder named after the error that they cured."""

import hashlib
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from load_doctor.knowledge.recall.wording import gist
from load_doctor.tools.domain.change import (
    CheckpointChange,
    EditArgs,
    EditCompanion,
    SetEnv,
    SetModel,
)
from load_doctor.tools.domain.findings import Family, Finding, Fix
from load_doctor.tools.home import home, write_text
from load_doctor.tools.secrets import printable


class Repair(BaseModel, frozen=True):
    format: Literal[1] = 1
    error: str
    cause: str
    code: str
    family: Family
    fixes: list[Fix]
    run: str
    model: str | None = None
    """The checkpoint's absolute path, or its name on the Hub."""
    learned: float = Field(default_factory=time.time)

    @property
    def summary(self) -> str:
        return " ".join(fix.summary for fix in self.fixes)

    def finding(self, model: str | None) -> Finding:
        same = model is not None and model == self.model
        return Finding(
            code=self.code,
            family=self.family,
            confidence="likely",
            origin="recall",
            cause=self.cause,
            evidence=[f"run {self.run}: this repair was verified for the same error"],
            fixes=[fix if same or _is_portable(fix) else _advice(fix) for fix in self.fixes],
        )


def _is_portable(fix: Fix) -> bool:
    """Files and paths were worked out from one checkpoint, and say nothing about another."""
    return not any(
        isinstance(change, CheckpointChange | EditCompanion | SetModel) for change in fix.changes
    )


def _advice(fix: Fix) -> Fix:
    return fix.model_copy(update={"changes": []})


def _without_secrets(fix: Fix) -> Fix:
    shown = {"summary": printable(fix.summary), "command": fix.command and printable(fix.command)}
    texts = [
        f"{c.name}={c.value}" if isinstance(c, SetEnv) else c.model_dump_json() for c in fix.changes
    ]
    texts += [" ".join(c.add) for c in fix.changes if isinstance(c, EditArgs)]
    # A change with its secret masked would be applied wrongly, so only the advice is kept.
    kept = fix if all(printable(text) == text for text in texts) else _advice(fix)
    return kept.model_copy(update=shown)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:20]


def _folder(error: str) -> Path:
    return home() / "repairs" / _digest(gist(printable(error)).lower())


def store(repair: Repair) -> Repair:
    """Gives the repair as it was stored, with its secrets masked."""
    texts = repair.model_dump(include={"error", "cause", "model"}, exclude_none=True)
    masked = {field: printable(text) for field, text in texts.items()}
    repair = repair.model_copy(update={**masked, "fixes": [*map(_without_secrets, repair.fixes)]})
    name = _digest(repair.model_dump_json(include={"code", "fixes", "model"}))
    write_text(_folder(repair.error) / f"{name}.json", repair.model_dump_json(indent=1))
    return repair


def _read(paths: Iterable[Path]) -> list[Repair]:
    repairs = []
    for path in paths:
        try:
            repairs.append(Repair.model_validate_json(path.read_bytes()))
        except (OSError, ValidationError):
            continue  # Damaged, or of a later format: one memory less is no reason to fail.
    return sorted(repairs, key=lambda repair: -repair.learned)


def for_error(error: str) -> list[Repair]:
    """Newest first."""
    return _read(_folder(error).glob("*.json")) if gist(error) else []


def every() -> list[Repair]:
    return _read((home() / "repairs").glob("*/*.json"))
