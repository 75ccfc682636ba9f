"""Operators that rewrite a word of the command the way the engine expects it."""

import difflib
import re
import shlex
from itertools import takewhile

from load_doctor.knowledge.operators import operator
from load_doctor.knowledge.operators.options import drop_option, edit_args, rename_option
from load_doctor.knowledge.operators.values import TRUTH, as_json
from load_doctor.tools.domain.change import Change, EditArgs, SetEnv, SetModel
from load_doctor.tools.domain.findings import Fix, FixKind, Safety
from load_doctor.tools.engines.arguments import Argument, Flag, is_flag
from load_doctor.tools.engines.invocation import Invocation
from load_doctor.tools.engines.successors import Successor
from load_doctor.tools.facts import Facts

_CLOSE = 0.82


@operator
def respell_option(facts: Facts, flag: str) -> list[Fix]:
    """Replace a flag that the engine lacks with its successor or nearest spelling, or drop it."""
    argument = facts.call.named(flag)
    if argument and (successor := successor_of(facts, argument)):
        return [_replace(facts, argument, successor)]
    meant = nearest_flag(facts, flag)
    return rename_option(facts, flag, meant) if meant else drop_option(facts, flag)


def successor_of(facts: Facts, argument: Argument) -> Successor | None:
    """None for a flag that this release does not have yet, or whose successor it lacks."""
    successor = facts.engine.syntax.successor(argument, facts.config)
    if not (successor and facts.abilities.flags):
        return successor
    if successor.words:
        return successor if facts.call.resolve(successor.words[0])[1] else None
    too_early = facts.version and facts.releases.first_with("flags", argument.name, facts.version)
    return None if too_early else successor


def _replace(facts: Facts, argument: Argument, successor: Successor) -> Fix:
    if successor.by_hand:
        return Fix(kind="args", safety="manual", summary=f"Replace {argument.typed}")
    value = argument.values[0] if argument.values else ""
    template = (successor.values or {}).get(value, successor.words)
    words = [part for word in template for part in (argument.values if word == "{}" else [word])]
    if words and (own := facts.call.named(words[0])):
        return edit_args(f"Drop {argument.typed}, since {own.typed} is given", [argument.typed])
    if words[:1] == ["--model"] and facts.call.get("model"):
        words = []
    summary = f"Write {shlex.join(words)}" if words else f"Drop {argument.typed}"
    safety: Safety = "tradeoff" if successor.changes_behaviour else "safe"
    return edit_args(summary, [argument.typed], words, safety)


def nearest_flag(facts: Facts, typed: str) -> str | None:
    def bare(flag: str) -> str:
        return re.sub(r"[\W_]", "", flag.lower())

    def words(flag: str) -> list[str]:
        return sorted(re.findall(r"[a-z0-9]+", flag.lower()))

    def negative(flag: str) -> bool:
        return bool({"no", "disable"} & set(words(flag)))

    name, syntax = facts.call.resolve(typed)[0], facts.engine.syntax
    replaced = [flag for flag in syntax.successors if flag != name]
    known = [] if " " in typed else [*facts.abilities.spellings, *replaced]
    if same := [flag for flag in known if bare(flag) == bare(typed) or words(flag) == words(typed)]:
        return same[0]
    if facts.releases.having("flags", name):
        # Another release has this very flag, so a close spelling is a different option.
        return None
    # A close spelling with the opposite meaning is not a typo.
    fitting = {bare(flag): flag for flag in known if negative(flag) == negative(typed)}
    close = difflib.get_close_matches(bare(typed), fitting, n=1, cutoff=_CLOSE)
    return fitting[close[0]] if close else None


def bare_switch(switch: Argument, value: str) -> list[Fix]:
    """Turn `--switch true` into the switch, and `--switch false` into its negation."""
    flag, gone = switch.flag, [switch.typed, value]
    opposite = [flag.name] if flag and switch.negated else list(flag.negations if flag else ())[:1]
    add = [switch.typed] if TRUTH.get(value.lower(), True) else opposite
    return [edit_args(f"Write {add[0]} alone" if add else "Leave it out", gone, add)]


def place_word(facts: Facts, word: str) -> list[Fix]:
    """Turn a word that belongs to no flag into the flag or value that it was meant to be."""
    call, (name, equals, value) = facts.call, word.strip().partition("=")
    if is_flag(word.split(maxsplit=1)[0] if word.strip() else ""):
        return [edit_args("Give each word as an argument of its own", [word], word.split())]
    if call.resolve(f"--{name}")[1] and (equals or "-" in name or "_" in name):
        return [edit_args(f"Write --{name}", [word], [f"--{name}", *([value] if equals else [])])]
    if call.get("model") is None:
        return [edit_args("Name the model with its flag", [word], call.setting(model=word).add)]
    if not word.strip(" \\\r\n\xa0"):
        return [edit_args("Drop what a broken line continuation left behind", [word])]
    summary = f"Remove {word!r}, or quote it together with the value that it belongs to"
    return [Fix(kind="args", safety="manual", summary=summary)]


def rejoin_value(facts: Facts, start: Argument) -> list[Fix]:
    """Join a flag's value with the stray words after it, in the form that the flag declares."""
    flag = start.flag
    if not flag or flag.takes != "one" or not _strays_after(facts.call, start):
        return []
    # A change replaces every use of a flag, so each of them is written again.
    uses = [(a, _strays_after(facts.call, a)) for a in facts.call.arguments if a.name == start.name]
    values = [_joined(flag, [*use.values, *words]) for use, words in uses]
    if not all(values):
        return []
    values = [",".join(values)] if "," in flag.joins else values
    added = [word for value in values for word in (start.typed, value)]
    strays = [word for _, words in uses for word in words]
    return [edit_args(f"Write {shlex.join(added)}", [start.typed, *strays], added)]


def _strays_after(call: Invocation, start: Argument) -> list[str]:
    later = takewhile(lambda a: not a.typed, call.arguments[call.arguments.index(start) + 1 :])
    return [a.values[0] for a in later if a is not call.argument("model")]


def _joined(flag: Flag, words: list[str]) -> str:
    """Empty if the flag declares no way to join them."""
    value, *rest = words or [""]
    if rest and (flag.type == "json" or value.startswith("{")):
        return as_json(" ".join(words)) or ""
    for word in rest:
        # The separator that the last item still lacks, or else the one between items.
        lacking = (mark for mark in flag.joins if mark not in value.rpartition(",")[2])
        value = value.rstrip(",") + next(lacking, ",") + word
    return value if flag.joins or not rest else ""


def retype(facts: Facts, argument: Argument, words: list[str]) -> list[Fix]:
    """Replace an argument's values with words, of which the later ones may be flags."""
    call, typed = facts.call, argument.typed
    changes: list[Change] = [EditArgs(remove=[typed], add=[typed, *words])]
    if argument is call.argument("model"):
        changes = [EditArgs(add=words[1:]), SetModel(path=words[0])]
        if call.edited(changes[:1]).get("served_name") is None:
            changes.insert(0, call.setting(served_name=facts.engine.syntax.served_name(words[0])))
    summary = f"Type it anew: {shlex.join([typed, *words] if typed else words)}"
    return [Fix(kind="args", safety="safe", summary=summary, changes=changes)]


@operator
def replace_retired(facts: Facts, name: str) -> list[Fix]:
    """Replace a removed flag or variable with what the engine's own source advises."""
    argument = facts.call.named(name)
    if not (advice := facts.abilities.retired.get(argument.name if argument else name)):
        return []
    changes = _advised(facts.call, argument, advice) if argument else _renamed(facts, name, advice)
    kind: FixKind = "args" if argument else "env"
    safety: Safety = "safe" if changes else "manual"
    return [Fix(kind=kind, safety=safety, summary=f"Remove {name}: {advice}", changes=changes)]


def _advised(call: Invocation, argument: Argument, advice: str) -> list[Change]:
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


def _renamed(facts: Facts, name: str, advice: str) -> list[Change]:
    unset = SetEnv(name=name, value=None)
    if renamed := re.fullmatch(r"use ([A-Z][A-Z\d_]+)", advice):
        return [unset, SetEnv(name=renamed[1], value=facts.variables.get(name))]
    return [unset] if advice.endswith("unset it") else []
