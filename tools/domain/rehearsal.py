"""The result of a rehearsal: the engine's own load, run without weights and without a GPU."""

from typing import Literal, get_args

from pydantic import BaseModel

LoadStage = Literal["flags", "config", "tokenizer", "model", "tensors"]
STAGES: tuple[LoadStage, ...] = get_args(LoadStage)


class Frame(BaseModel, frozen=True):
    file: str
    """Relative to the folder of installed packages, as in `vllm/config/model.py`."""
    line: int
    function: str
    code: str = ""


class Refusal(BaseModel, frozen=True):
    """An error that the real launch would raise too."""

    stage: LoadStage
    type: str
    """The exception's class. Empty for a compiled engine."""
    message: str
    frames: tuple[Frame, ...] = ()
    """The innermost ones, in traceback order."""

    def __str__(self) -> str:
        return ": ".join(part for part in (self.type, self.message) if part)


class Rehearsal(BaseModel, frozen=True):
    checked: tuple[LoadStage, ...] = ()
    """The stages that gave a verdict, good or bad. Empty if there was no rehearsal."""
    why_not: str = ""
    """Why the other stages gave none."""
    refusal: Refusal | None = None
    """The first error. It is None for faults that the engine loads silently."""
    missing: dict[str, tuple[int, ...]] = {}
    """Tensors that the model needs and no file holds, by checkpoint name, with the whole shape."""
    misshapen: dict[str, tuple[int, ...]] = {}
    """Stored tensors of the wrong shape, each with the shape that the model needs."""
    unexpected: tuple[str, ...] = ()
    """Stored tensors that the loader raises an error for, other than the misshapen ones."""
    ignored: tuple[str, ...] = ()
    """Stored tensors that the loader skips. Often harmless: a tied head, prediction layers."""
    weight_bytes: tuple[int, ...] = ()
    """The size of the parameters on one rank of each pipeline stage, before any repacking."""
    exact: bool = True
    """False if the launch runs the checkpoint's own code, which a rehearsal does not."""

    @property
    def faults(self) -> int:
        """How many things are wrong. A refusal with no tensor to blame counts as one."""
        tensors = len(self.missing) + len(self.misshapen) + len(self.unexpected)
        return tensors or int(self.refusal is not None)

    @property
    def lists_faults(self) -> bool:
        return bool(self.missing or self.misshapen or self.unexpected)

    @property
    def passed(self) -> bool:
        """Whether the engine took the whole checkpoint, and it filled every parameter."""
        return "tensors" in self.checked and not self.faults

    def of_tensors_alone(self) -> "Rehearsal":
        """For a launch that differs from the rehearsed one in its flags or its device."""
        if self.refusal is None or self.refusal.stage == "tensors":
            return self
        return Rehearsal(why_not=f"on this machine the engine refuses: {self.refusal.message}")

    def improves_on(self, other: "Rehearsal") -> bool:
        """Whether this one gets further than `other`, or as far with fewer faulty tensors."""
        return self._progress > other._progress

    @property
    def _progress(self) -> tuple[int, int]:
        if self.refusal and self.refusal.stage != "tensors":
            return STAGES.index(self.refusal.stage), -self.faults
        reached = max(map(STAGES.index, self.checked), default=-1)
        return reached, -self.faults
