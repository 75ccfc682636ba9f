"""A chain of corrections to a GGUF file, and the changes that make them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from load_doctor.knowledge.models.gguf_model import GgufModel
from load_doctor.knowledge.operators.gguf import set_gguf_metadata
from load_doctor.tools.checkpoint.formats.gguf import Array
from load_doctor.tools.checkpoint.weights import Tensor
from load_doctor.tools.domain.change import Change, EditMetadata, MapTensors, Recipe
from load_doctor.tools.domain.errors import DoctorError


class Step(NamedTuple):
    summary: str
    values: Mapping[str, Any] = {}
    recipes: tuple[Recipe, ...] = ()
    architecture: str = ""
    change: Change | None = None


@dataclass(frozen=True)
class Attempt:
    model: GgufModel
    steps: tuple[Step, ...] = ()

    @property
    def architecture(self) -> str:
        named = (step.architecture for step in reversed(self.steps) if step.architecture)
        return next(named, self.model.architecture)

    @property
    def values(self) -> dict[str, Any]:
        """The corrected keys, without the architecture's name."""
        return {key: value for step in self.steps for key, value in step.values.items()}

    @property
    def settings(self) -> dict[str, Any]:
        prefix, stated = self.model.key(""), self.model.metadata
        own = {k.removeprefix(prefix): v for k, v in stated.items() if k.startswith(prefix)}
        return own | self.values

    @property
    def changes(self) -> list[Change]:
        model, name = self.model, self.architecture
        changes: list[Change] = [
            MapTensors(recipes=list(s.recipes)) for s in self.steps if s.recipes
        ]
        changes += [step.change for step in self.steps if step.change]
        if name == model.architecture:
            fixes = set_gguf_metadata(
                model.facts, {model.key(k): v for k, v in self.values.items()}
            )
            return [*changes, *(change for fix in fixes for change in fix.changes)]
        if any(isinstance(value, Array) for value in self.settings.values()):
            raise DoctorError("a long array cannot be renamed")
        values = {f"{name}.{key}": value for key, value in self.settings.items()}
        old = [model.key(key) for key in self.settings]
        renamed = EditMetadata(
            file=model.file, set={"general.architecture": name, **values}, remove=old
        )
        return [*changes, renamed]

    @property
    def tensors(self) -> Mapping[str, Tensor]:
        return self.model.facts.checkpoint.after(self.changes).tensors
