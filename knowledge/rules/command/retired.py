"""Flags and variables that the installed engine recognizes only to refuse them."""

from collections.abc import Iterator

from load_doctor.knowledge.operators.retired import replace_retired
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.verdict import finding
from load_doctor.tools.domain.findings import Finding
from load_doctor.tools.facts import Facts

STAGE = Stage.COMMAND
CODES = {"option-retired": "The engine stops on a flag or variable that it has removed."}


def check(facts: Facts) -> Iterator[Finding]:
    title, used = facts.engine.title, {a.name: a.typed for a in facts.call.arguments}
    used |= {name: name for name in facts.variables if facts.machine.here}
    for name, typed in used.items():
        if advice := facts.abilities.retired.get(name):
            cause = f"{title} has removed {typed}, and stops when it is set"
            fixes = replace_retired(facts, typed)
            yield finding("option-retired", "arguments", cause, [f"{title}: {advice}"], fixes)
