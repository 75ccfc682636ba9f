"""Flags and variables that the installed engine recognizes only to refuse them."""

import re
from collections.abc import Iterator

from load_doctor.knowledge.rules import Stage
from load_doctor.tools.domain.change import Change, EditArgs, SetEnv
from load_doctor.tools.domain.findings import Finding, Fix, FixKind
from load_doctor.tools.engines.arguments import Argument
from load_doctor.tools.engines.invocation import Invocation
from load_doctor.tools.facts import Facts

STAGE = Stage.COMMAND
CODES = {"option-retired": "The engine stops on a flag or variable that it has removed."}


def check(facts: Facts) -> Iterator[Finding]:
    call, retired = facts.call, facts.abilities.retired
    for argument in call.arguments:
        if advice := retired.get(argument.name):
            changes = _flag_changes(call, argument, advice)
            yield _finding(facts, argument.typed, advice, "args", changes)
    for name, value in call.command.environ().items() if facts.machine.here else ():
        if advice := retired.get(name):
            yield _finding(facts, name, advice, "env", _variable_changes(name, value, advice))


def _finding(facts: Facts, name: str, advice: str, kind: FixKind, changes: list[Change]) -> Finding:
    summary = f"Remove {name}: {advice}"
    return Finding(
        code="option-retired",
        family="arguments",
        confidence="proven",
        cause=f"{facts.engine.title} has removed {name}, and stops when it is set",
        evidence=[f"{facts.engine.title}: {advice}"],
        fixes=[
            Fix(kind=kind, safety="safe" if changes else "manual", summary=summary, changes=changes)
        ],
    )


def _flag_changes(call: Invocation, argument: Argument, advice: str) -> list[Change]:
    """The engine's advice as an edit, where it leaves nothing to choose."""
    gone = [argument.typed]
    if "no effect" in advice:
        return [EditArgs(remove=gone)]
    if plain := re.fullmatch(r"use (--[\w-]+(?: (?!or\b|instead\b)[\w-]+)*)", advice):
        return [EditArgs(remove=gone, add=plain[1].split())]
    if moved := re.match(r"use (--[\w-]+) <N> instead of (--[\w-]+) <N>", advice):
        size = call.value(moved[2])
        return [EditArgs(remove=[*gone, moved[2]], add=[moved[1], size] if size else [])]
    # llama.cpp has a successor for each kind of speculation, and * stands for the kind.
    kinds = (call.value("--spec-type") or "").split(",")
    stems = [kind if kind.startswith("ngram") else "draft" for kind in kinds]
    offered = re.findall(r"--spec-[\w*-]+", advice)
    meant = [
        flag
        for stem in dict.fromkeys(stems)
        for flag in (name.replace("ngram-*", stem) for name in offered)
        if flag.startswith(f"--spec-{stem}-") and flag in call.abilities.spellings
    ]
    added = [word for flag in meant for word in (flag, *argument.values)]
    return [EditArgs(remove=gone, add=added)] if added else []


def _variable_changes(name: str, value: str, advice: str) -> list[Change]:
    unset = SetEnv(name=name, value=None)
    if renamed := re.fullmatch(r"use ([A-Z][A-Z\d_]+)", advice):
        return [unset, SetEnv(name=renamed[1], value=value)]
    return [unset] if advice.endswith("unset it") else []
