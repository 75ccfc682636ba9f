"""The tools with which a model tries a repair out before it proposes one."""

import inspect

from pydantic import Field

from load_doctor.agent.investigator import review
from load_doctor.agent.investigator.tools import patterns
from load_doctor.agent.investigator.tools.base import Scene, Tool, listed
from load_doctor.agent.investigator.tools.conclusion import Changes, Operators
from load_doctor.knowledge import operators


class Rehearse(Tool):
    """Run the engine's own config and weight loader, without weights, with these changes made.
    Gives its error, the difference between expected and stored tensors, and the rules' findings.
    It changes nothing and takes about a second, so try every idea here first."""

    name = "rehearse"
    changes: Changes = Field(default=[])
    operators: Operators = Field(default=[])

    def run(self, scene: Scene) -> str:
        planner, lines = scene.planning, []
        planner.inspector.rehearser.live = True
        if self.changes or self.operators:
            fix, after = review.vetted(planner, "A trial", self.changes, self.operators)
            lines = [f"({fix.safety})", *fix.diff.splitlines()[:12]]
            lines += [f"the server would lose: {part}" for part in fix.loses]
        else:
            after = planner.view()
        found = [
            f"{f.severity}[{f.code}] {f.confidence}: {f.cause}" for f in planner.examine(after)
        ]
        verdict = listed(patterns.verdict(after.rehearsal, after.checkpoint))
        return "\n".join([*lines, verdict, listed(found, "no rule objects")])


class ListOperators(Tool):
    """The doctor's own repairs, which work their changes out from the files."""

    name = "operators"

    def run(self, scene: Scene) -> str:
        return "\n".join(
            f"{name}({', '.join(list(inspect.signature(function).parameters)[1:])}): "
            + (inspect.getdoc(function) or "").partition("\n")[0]
            for name, function in operators.named().items()
            if name not in review.SPELT_OUT
        )


TOOLS: list[type[Tool]] = [Rehearse, ListOperators]
