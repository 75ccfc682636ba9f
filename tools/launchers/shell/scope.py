"""The state of a shell that is being read, and the commands that change it."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeVar

from load_doctor.tools.launchers.launch import Launch, Variable
from load_doctor.tools.launchers.shell.wrappers import in_conda
from load_doctor.tools.launchers.syntax.words import Word

_T = TypeVar("_T")


@dataclass
class Scope:
    """The variables of one shell. Those that it exports are in `launch`."""

    launch: Launch
    parameters: Sequence[Word] = ()
    variables: dict[str, list[Word]] = field(default_factory=dict)

    def copy(self) -> "Scope":
        return replace(self, variables=dict(self.variables))

    def get(self, name: str) -> list[Word] | None:
        if name in ("@", "*"):
            return list(self.parameters[1:])
        if name.isdecimal() or name == "BASH_SOURCE":
            index = int(name) if name.isdecimal() else 0
            return list(self.parameters[index : index + 1]) or None
        if name == "PWD":
            return [Word(self.launch.cwd)]
        if name in self.variables:
            return self.variables[name]
        word = self.launch.lookup(name)
        return [word] if word else None

    def restore(self, outer: "Scope", local: Sequence[str]) -> None:
        """After a function, its parameters and its local variables are the caller's again."""

        def merged(now: Mapping[str, _T], before: Mapping[str, _T]) -> dict[str, _T]:
            kept = {name: value for name, value in now.items() if name not in local}
            return kept | {name: before[name] for name in local if name in before}

        self.parameters, self.variables = outer.parameters, merged(self.variables, outer.variables)
        self.launch = replace(self.launch, env=merged(self.launch.env, outer.launch.env))

    def bind(self, name: str, words: list[Word], export: bool = False) -> None:
        self.variables[name] = words
        if (export or self.launch.lookup(name)) and len(words) == 1:
            self.launch = replace(self.launch, env={**self.launch.env, name: Variable(words[0])})


def builtin(words: Sequence[Word], scope: Scope) -> bool:
    """Follow a command that changes the shell itself."""
    launch, (name, *rest) = scope.launch, (word.value for word in words)
    shown = " ".join([name, *rest])
    if name in ("cd", "pushd") and rest and not words[-1].unknown:
        scope.launch = replace(launch, cwd=os.path.normpath(Path(launch.cwd, rest[-1])))
    elif name in ("conda", "mamba", "micromamba") and rest[:1] == ["activate"]:
        scope.launch = in_conda(launch, rest[1] if rest[1:] else "base")
    elif name == "shift":
        count = int(rest[0]) if rest and rest[0].isdecimal() else 1
        scope.parameters = [*scope.parameters[:1], *scope.parameters[1 + count :]]
    elif name == "set" and rest[:1] == ["--"]:
        scope.parameters = [*scope.parameters[:1], *words[2:]]
    elif name == "set" and re.search(r" -\w*a\w*( |$)|-o allexport", shown):
        scope.variables["-a"] = []
    elif name == "set" and re.search(r" \+a|\+o allexport", shown):
        scope.variables.pop("-a", None)
    elif name in ("read", "mapfile", "readarray"):
        for variable in filter(str.isidentifier, rest):
            scope.bind(variable, [Word(variable, unknown=f"${variable}, from `{name}`")])
    elif name in ("cd", "pushd", "popd", "module", "eval") and "shell.bash" not in shown:
        scope.launch = launch.with_unknown(f"what `{shown[:60]}` changes")
    else:
        return False
    return True
