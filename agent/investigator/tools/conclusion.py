"""The tools with which a model ends an investigation."""

import re
from typing import Annotated, Any

from pydantic import Field, WithJsonSchema

from load_doctor.agent.investigator.tools.base import Scene, Tool
from load_doctor.tools.domain.change import Change
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.domain.findings import Family, Finding, Fix, OperatorCall

# The prompt shows each kind by example. Their full schemas would fill a small model's context.
_CHANGES: dict[str, Any] = {
    "type": "array",
    "items": {
        "type": "object",
        "properties": {"op": {"type": "string"}},
        "required": ["op"],
        "additionalProperties": True,
    },
}
_OPERATORS: dict[str, Any] = {
    "type": "array",
    "items": {
        "type": "object",
        "properties": {"name": {"type": "string"}, "arguments": {"type": "object"}},
        "required": ["name"],
    },
}
Changes = Annotated[list[Change], Field(max_length=40), WithJsonSchema(_CHANGES)]
Operators = Annotated[list[OperatorCall], Field(max_length=8), WithJsonSchema(_OPERATORS)]
# A server that enforces the schema thereby stops a small model that repeats itself.
Sentences = Annotated[str, Field(min_length=1, json_schema_extra={"maxLength": 400})]
_DUMMY = re.compile(r"load[-_]format\W{1,4}dummy")


def _said(scene: Scene, text: str, most: int) -> str:
    return " ".join(scene.cited(text).split())[:most]


class Conclude(Tool):
    """End with the cause in a sentence or two, the way out, and quotes as `where: what`."""

    name = "conclude"
    final = True
    cause: Sentences
    family: Family
    fix: Sentences
    evidence: list[Sentences] = Field(default=[], json_schema_extra={"maxItems": 4})
    links: list[Sentences] = Field(default=[], json_schema_extra={"maxItems": 2})

    def run(self, scene: Scene) -> str:
        scene.finding, scene.done = self.finding(scene), True
        return "noted"

    def finding(self, scene: Scene) -> Finding:
        if _DUMMY.search(self.fix):
            raise DoctorError("dummy weights are not the user's model")
        return Finding(
            code="investigated",
            origin="model",
            family=self.family,
            confidence="possible",
            cause=_said(scene, self.cause, 600),
            evidence=[_said(scene, line, 240) for line in self.evidence[:4]],
            fixes=[Fix(kind="other", safety="manual", summary=_said(scene, self.fix, 600))],
            links=[link for link in dict.fromkeys(self.links) if link in scene.links],
        )


class Propose(Conclude):
    """End with the cause in a sentence or two, the way out, quotes as `where: what`, and the
    changes and operators to try. Give neither if only the user can mend it."""

    changes: Changes = Field(default=[])
    operators: Operators = Field(default=[])

    def run(self, scene: Scene) -> str:
        from load_doctor.agent.investigator.review import adopted

        if not (self.changes or self.operators):
            return super().run(scene)
        finding = self.finding(scene)
        scene.planner = adopted(scene.planning, finding, self.changes, self.operators)
        scene.finding, scene.done = finding, True
        return "accepted; the user is now asked to approve it"


class GiveUp(Tool):
    """End without a cause. Say what the user should send or try so that it can be found."""

    name = "give_up"
    final = True
    need: Sentences

    def run(self, scene: Scene) -> str:
        if need := _said(scene, self.need, 400):
            scene.state.needs = [*scene.state.needs, f"The model asks: {need}"]
        scene.done = True
        return "noted"
