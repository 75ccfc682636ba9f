"""Operators that point the command at the file or folder that was meant."""

import shlex
from pathlib import Path

from load_doctor.knowledge.operators import operator
from load_doctor.knowledge.operators.options import edit_args
from load_doctor.tools.domain.change import Change, EditArgs, SetModel
from load_doctor.tools.domain.findings import Fix
from load_doctor.tools.engines.arguments import Argument
from load_doctor.tools.facts import Facts


def point_at(path: str, summary: str) -> Fix:
    """Load the model from another path, under the same served name."""
    return Fix(kind="args", safety="safe", summary=summary, changes=[SetModel(path=path)])


def rejoin_path(start: Argument, rest: list[str]) -> Fix:
    """Make one argument of a path that the shell split at its spaces."""
    path = " ".join([*start.values, *rest])
    changes: list[Change] = [EditArgs(remove=rest, add=[start.typed, path] * bool(start.typed))]
    if not start.typed:
        changes.append(SetModel(path=path))
    return Fix(kind="args", safety="safe", summary=f"Write {shlex.quote(path)}", changes=changes)


@operator
def resolve_path(facts: Facts, flag: str) -> list[Fix]:
    """Replace a flag's path, which does not exist, with the checkpoint's file of that name."""
    argument = facts.call.named(flag)
    if argument is None or not argument.values:
        return []
    inside, typed = facts.checkpoint.files.get(Path(argument.values[0]).name), argument.typed
    if not inside or not inside.path:
        return []
    return [edit_args(f"Use {inside.path}", [typed], [typed, str(inside.path)])]
