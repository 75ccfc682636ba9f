"""Derives one release's switches from its source files, without running them.

An option gates a module or a folder when most calls into it, from outside, are under an `if` on
that option.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from load_doctor.tools.engines.arguments import Flag
from load_doctor.tools.engines.switches.guards import Condition, FileGuards, guards_of
from load_doctor.tools.engines.switches.table import TURNS_OFF, Switches

_SHARE_OF_CALLS = 0.5
_SHARE_FOR_A_FOLDER = 0.25
"""Lower, since a feature's folder also holds types and helpers that are called unconditionally."""
_VARIABLE = re.compile(r"(?:VLLM|SGLANG|SGL)_[A-Z0-9_]+")
_SKIPPED = re.compile(r"(?:^|/)(?:tests?|benchmarks?|third_party|multimodal_gen|debug_utils)/")


def derive_from(package: Path, flags: Iterable[Flag]) -> Switches:
    """`package` is the engine's folder in site-packages."""
    options = {flag.name.lstrip("-").replace("-", "_"): flag for flag in flags}
    files = dict(_read(package))

    def is_switch(name: str) -> bool:
        # One-word options, such as `model` or `task`, are also the names of unrelated locals.
        return (name in options and "_" in name) or bool(_VARIABLE.fullmatch(name))

    names = {n for f in files.values() for n in _identifiers(f) if is_switch(n)}
    defaults = {n: on for f in files.values() for n, on in f.defaults.items() if is_switch(n)}
    implies = defaultdict(list)
    for pair in sorted({pair for file in files.values() for pair in file.implied}):
        if pair[0] != pair[1] and all(n in names and not TURNS_OFF.search(n) for n in pair):
            implies[pair[0]].append(pair[1])
    # vLLM declares the values of --moe-backend as a type named MoEBackend.
    types = {
        n.lower().removesuffix("enum"): c for f in files.values() for n, c in f.choices.items()
    }
    backends = {
        name: [
            c for c in flag.choices or types.get(name.replace("_", ""), ()) if c and " " not in c
        ]
        for name, flag in options.items()
        if name.endswith("_backend")
    }
    booleans = {n for n, flag in options.items() if flag.takes in ("none", "optional")}
    booleans |= {name for name in defaults if name not in options}
    return Switches(
        gates=_gates(_calls(files, names | defaults.keys())),
        implies=implies,
        choices={name: choices for name, choices in backends.items() if choices},
        on_by_default=sorted(
            name
            for name in booleans
            if bool(TURNS_OFF.search(name)) == (defaults.get(name, False) is False)
        ),
    )


def _read(package: Path) -> Iterator[tuple[str, FileGuards]]:
    for file in sorted(package.rglob("*.py")):
        path = file.relative_to(package.parent)
        if not _SKIPPED.search(path.as_posix()):
            with suppress(SyntaxError, RecursionError):  # Syntax of a newer Python than ours.
                guards = guards_of(file.read_bytes(), ".".join(path.parent.parts))
                yield path.as_posix().removesuffix(".py").removesuffix("/__init__"), guards


def _identifiers(file: FileGuards) -> Iterator[str]:
    for held in (*(g for _, g in file.uses), *file.aliases.values(), *file.predicates.values()):
        yield from (name for name, _ in held)
    yield from (name for pair in file.implied for name in pair)


def _calls(
    files: Mapping[str, FileGuards], switches: Collection[str]
) -> Iterator[tuple[str, str, set[str]]]:
    """The calling module, the called module, and the switches that allow the call."""
    defined = Counter(name for file in files.values() for name in file.predicates)
    predicates = {n: c for f in files.values() for n, c in f.predicates.items() if defined[n] == 1}

    def resolved(file: FileGuards, held: Iterable[Condition], depth: int = 0) -> Iterator[str]:
        for name, truth in held:
            if name in switches:
                if truth != bool(TURNS_OFF.search(name)):
                    yield name
            elif depth < 2:
                meaning = file.aliases.get(name) or predicates.get(name, set())
                # A long expression says little about any one of its terms.
                if len(meaning) <= 12:
                    yield from resolved(file, ((n, t == truth) for n, t in meaning), depth + 1)

    for caller, file in files.items():
        for target, guards in file.uses:
            if called := next((m for m in _parents(target.replace(".", "/")) if m in files), None):
                yield caller, called, set(resolved(file, guards))


def _gates(calls: Iterable[tuple[str, str, set[str]]]) -> dict[str, list[str]]:
    entries: dict[str, list[set[str]]] = defaultdict(list)
    folders = set()
    for caller, called, switches in calls:
        folders.update(list(_parents(called))[1:])
        for unit in _parents(called):
            if not f"{caller}/".startswith(f"{unit}/"):
                entries[unit].append(switches)
    gates = {}
    for unit, guarded in sorted(entries.items()):
        counts = Counter(switch for switches in guarded for switch in switches)
        least = len(guarded) * (_SHARE_FOR_A_FOLDER if unit in folders else _SHARE_OF_CALLS)
        best = sorted((s for s in counts if counts[s] >= least), key=lambda s: (-counts[s], s))
        # The checkpoint chooses a model's own code, whatever conditions lie on the way to it.
        if best and "/" in unit and "/models/" not in f"{unit}/":
            gates[unit] = best[:4]
    return gates


def _parents(path: str) -> Iterator[str]:
    """The path and its folders, innermost first."""
    while path:
        yield path
        path = path.rpartition("/")[0]
