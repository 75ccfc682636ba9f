"""A command together with the engine that it starts, and edits to that command."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from load_doctor.tools.domain.change import Change, EditArgs, SetEnv, SetModel, SetProgram
from load_doctor.tools.domain.command import Command
from load_doctor.tools.engines.abilities import Abilities
from load_doctor.tools.engines.arguments import split
from load_doctor.tools.engines.base import Engine
from load_doctor.tools.engines.parsed import ParsedCommand
from load_doctor.tools.engines.syntax import Syntax


@dataclass(frozen=True)
class Invocation(ParsedCommand):
    engine: Engine
    abilities: Abilities
    command: Command

    @property
    def syntax(self) -> Syntax:
        return self.engine.syntax

    def setting(self, **values: object) -> EditArgs:
        """The edit that gives settings these values. None removes one and True is a bare flag."""
        remove: list[str] = []
        add: list[str] = []
        for key, names in self.syntax.spellings.items():
            if key not in values:
                continue
            if present := self.named(*names):
                remove.append(present.typed)
            flag = present.typed if present and present.flag else self.flag_for(key)
            if values[key] is not None and flag:
                add += [flag] if values[key] is True else [flag, str(values[key])]
        return EditArgs(remove=remove, add=add)

    def edited(self, changes: Iterable[Change]) -> "Invocation":
        call = self
        for change in changes:
            if isinstance(change, EditArgs):
                call = call._with(argv=call._edit(change))
            elif isinstance(change, SetModel):
                call = call._pointed_at(change.path)
            elif isinstance(change, SetProgram):
                argv = list(call.command.argv)
                argv[(call.syntax.find(argv) or (0, 0))[0]] = change.path
                call = call._with(argv=argv)
            elif isinstance(change, SetEnv):
                call = call._with(env={**call.command.env, change.name: change.value})
        return call

    def _with(self, **fields: object) -> "Invocation":
        return replace(self, command=self.command.model_copy(update=fields))

    def _edit(self, change: EditArgs) -> list[str]:
        added = [a.name for a in split(change.add, 0, self.resolve) if a.typed]
        names = {self.resolve(word)[0] for word in change.remove} | set(added)
        model = self.argument("model")
        gone = [
            a
            for a in self.arguments
            if (a.name in names if a.typed else a.values[0] in change.remove and a is not model)
        ]
        argv = self.command.argv
        dropped = {index for a in gone for index in range(a.start, a.end)}
        at = gone[0].start if gone else len(argv)
        if model and not model.typed and at < model.start:
            at = len(argv)
        kept = [word if index not in dropped else None for index, word in enumerate(argv)]
        return [word for word in (*kept[:at], *change.add, *kept[at:]) if word is not None]

    def _pointed_at(self, path: str) -> "Invocation":
        model, argv = self.argument("model"), list(self.command.argv)
        if model is None or not model.values:
            return self.edited([self.setting(model=path)])
        inline = model.typed and model.end - model.start == 1
        argv[model.end - 1] = f"{model.typed}={path}" if inline else path
        call = self._with(argv=argv)
        if self.get("served_name") is None:
            call = call.edited([call.setting(served_name=self.syntax.served_name(model.values[0]))])
        return call


def without_assignments(command: Command) -> Command:
    """Move a leading `env` and `NAME=value` words into the command's variables."""
    argv, env = list(command.argv), dict(command.env)
    while len(argv) > 1:
        if match := re.fullmatch(r"([A-Za-z_]\w*)=(.*)", argv[0], re.DOTALL):
            env[match[1]] = match[2]
        elif argv[0] == "-u":
            env[argv.pop(1)] = None
        elif argv[0] not in ("env", "/usr/bin/env") or argv[1].startswith(("-i", "--", "-S", "-C")):
            break
        argv.pop(0)
    return command.model_copy(update={"argv": argv, "env": env})
