"""The operator that follows an engine's own advice on a flag or variable that it has removed."""

import re

from load_doctor.knowledge.operators import operator
from load_doctor.tools.domain.change import Change, EditArgs, SetEnv
from load_doctor.tools.domain.findings import Fix, FixKind, Safety
from load_doctor.tools.engines.arguments import Argument
from load_doctor.tools.engines.invocation import Invocation
from load_doctor.tools.facts import Facts


@operator
def replace_retired(facts: Facts, name: str) -> list[Fix]:
    """Replace a removed flag or variable with what the engine's own source advises."""
    argument = facts.call.named(name)
    if not (advice := facts.abilities.retired.get(argument.name if argument else name)):
        return []
    changes = _flag(facts.call, argument, advice) if argument else _variable(facts, name, advice)
    kind: FixKind = "args" if argument else "env"
    safety: Safety = "safe" if changes else "manual"
    return [Fix(kind=kind, safety=safety, summary=f"Remove {name}: {advice}", changes=changes)]


def _flag(call: Invocation, argument: Argument, advice: str) -> list[Change]:
    """Empty if the advice leaves the user a choice."""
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


def _variable(facts: Facts, name: str, advice: str) -> list[Change]:
    unset = SetEnv(name=name, value=None)
    if renamed := re.fullmatch(r"use ([A-Z][A-Z\d_]+)", advice):
        return [unset, SetEnv(name=renamed[1], value=facts.variables.get(name))]
    return [unset] if advice.endswith("unset it") else []
