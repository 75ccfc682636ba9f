"""Operators on the engine's flags and environment variables."""

import shlex
from collections.abc import Iterable

from load_doctor.knowledge.operators import operator
from load_doctor.tools.domain.change import Change, EditArgs, SetEnv
from load_doctor.tools.domain.findings import Fix, Keep, Safety
from load_doctor.tools.engines.syntax import KEPT
from load_doctor.tools.facts import Facts


def edit_args(
    summary: str, remove: Iterable[str] = (), add: Iterable[str] = (), safety: Safety = "safe"
) -> Fix:
    change = EditArgs(remove=list(remove), add=list(add))
    return Fix(kind="args", safety=safety, summary=summary, changes=[change])


def edit_settings(facts: Facts, summary: str, safety: Safety = "safe", **values: object) -> Fix:
    """Settings by their engine-neutral names. None removes one, and True is a bare flag."""
    kept = (keep for keep, settings in KEPT.items() if values.keys() & set(settings))
    keep = next(kept, None) if safety == "tradeoff" else None
    changes: list[Change] = [facts.call.setting(**values)]
    return Fix(kind="args", safety=safety, summary=summary, changes=changes, gives_up=keep)


def edit_variables(
    summary: str, values: dict[str, str | None], safety: Safety = "safe", keep: Keep | None = None
) -> Fix:
    changes: list[Change] = [SetEnv(name=name, value=value) for name, value in values.items()]
    return Fix(kind="env", safety=safety, summary=summary, changes=changes, gives_up=keep)


@operator
def drop_option(facts: Facts, flag: str) -> list[Fix]:
    """Remove a flag and its values from the command."""
    argument = facts.call.named(flag)
    # Without its key the server would be open to everyone.
    if argument is None or argument == facts.call.argument("api_key"):
        return []
    typed = argument.typed
    effect = " and take the engine's default" if argument.flag else "; whatever it was for is lost"
    fix = edit_args(f"Drop {typed}{effect}", [typed], safety="tradeoff")
    return [fix.model_copy(update={"gives_up": facts.call.keeps(argument)})]


@operator
def set_option(facts: Facts, flag: str, value: str | int | float | None = None) -> list[Fix]:
    """Add a flag, or change its value. Without a value the flag is a switch."""
    words = [flag] if value is None else [flag, str(value)]
    fix = edit_args(f"Write {shlex.join(words)}", add=words, safety="tradeoff")
    call = facts.call.edited(fix.changes)
    argument = call.named(flag)
    if argument is None or (facts.abilities.flags and not argument.flag):
        return []
    return [fix.model_copy(update={"gives_up": call.keeps(argument)})]


@operator
def rename_option(facts: Facts, flag: str, to: str) -> list[Fix]:
    """Replace a flag with another one, and keep its values."""
    argument = facts.call.named(flag)
    return [edit_args(f"Write {to}", [argument.typed], [to, *argument.values])] if argument else []


@operator
def set_variable(facts: Facts, name: str, value: str | int | float) -> list[Fix]:
    """Set an environment variable of the engine."""
    return [edit_variables(f"Set {name}={shlex.quote(str(value))}", {name: str(value)}, "tradeoff")]


@operator
def unset_variable(facts: Facts, name: str) -> list[Fix]:
    """Unset an environment variable of the engine."""
    fix = edit_variables(f"Unset {name} and take the engine's default", {name: None}, "tradeoff")
    return [fix] if name in facts.call.command.environ() else []
