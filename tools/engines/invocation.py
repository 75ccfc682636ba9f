"""An engine's command, read as that engine would read it, and edited."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from load_doctor.tools.domain.change import Change, EditArgs, SetEnv, SetModel
from load_doctor.tools.domain.command import Command
from load_doctor.tools.domain.findings import Keep
from load_doctor.tools.engines.arguments import Argument, Flag, split
from load_doctor.tools.engines.base import KEPT, Abilities, Engine, Setting


@dataclass(frozen=True)
class Invocation:
    engine: Engine
    abilities: Abilities
    command: Command

    @cached_property
    def start(self) -> int:
        found = self.engine.find(self.command.argv)
        return found[1] if found else len(self.command.argv)

    @cached_property
    def arguments(self) -> list[Argument]:
        arguments = list(split(self.command.argv, self.start, self.resolve))
        named = {self.resolve(spelling)[0] for spelling in self.engine.spellings["model"]}
        if not self._positional or any(a.name in named or not a.typed for a in arguments):
            return arguments
        # A flag of unknown arity has swallowed the model, as in `vllm serve --old-switch ./model`.
        for index, argument in enumerate(arguments):
            word, end = self.command.argv[argument.end - 1], argument.end
            swallowed = not argument.flag and end - argument.start > 1
            if swallowed and ("/" in word or self.command.path(word).is_dir()):
                arguments[index : index + 1] = [
                    replace(argument, values=argument.values[:-1], end=end - 1),
                    Argument("", "", (word,), end - 1, end),
                ]
                break
        return arguments

    @property
    def _positional(self) -> bool:
        return self.engine.takes_positional_model(self.command.argv, self.start)

    def resolve(self, typed: str) -> tuple[str, Flag | None, bool]:
        spelled, declared = self.engine.normalize(typed), self.abilities.spellings
        base, dot, key = spelled.partition(".")
        if dot and base in declared:
            return f"{declared[base].name}.{key}", Flag(name=declared[base].name), False
        whole = spelled in declared or spelled in self.engine.successors
        if not whole and self.engine.abbreviates and spelled.startswith("--"):
            longer = [name for name in declared if name.startswith(spelled)]
            spelled = longer[0] if len(longer) == 1 else spelled
        if flag := declared.get(spelled):
            return flag.name, flag, spelled in flag.negations
        if not declared:
            for names in self.engine.spellings.values():
                if spelled in names:
                    return names[0], None, False
        return spelled, None, False

    def flag_for(self, setting: Setting) -> str | None:
        """How this installation spells a setting, or None if it has no such flag."""
        known = self.abilities.spellings
        names = self.engine.spellings.get(setting, ())
        return next((name for name in names if not known or name in known), None)

    def named(self, *flags: str) -> Argument | None:
        """The last use of any of these flags, which is the one that counts."""
        names = {self.resolve(flag)[0] for flag in flags}
        return next((a for a in reversed(self.arguments) if a.name in names), None)

    def argument(self, setting: Setting) -> Argument | None:
        if setting == "model" and self._positional:
            words = (a for a in self.arguments if not a.typed)
            return self.named(*self.engine.spellings["model"]) or next(words, None)
        return self.named(*self.engine.spellings.get(setting, ()))

    def get(self, setting: Setting) -> str | None:
        argument = self.argument(setting)
        if argument is None:
            return self.from_variable(self.flag_for(setting) or "")
        return argument.values[0] if argument.values else None

    def value(self, flag: str) -> str | None:
        """What a flag is set to, on the command line or by its variable."""
        argument = self.named(flag)
        return argument.values[0] if argument and argument.values else self.from_variable(flag)

    def from_variable(self, flag: str) -> str | None:
        declared = self.abilities.spellings.get(flag)
        variable = declared.variable if declared else None
        return self.command.environ().get(variable) if variable else None

    def keeps(self, argument: Argument) -> Keep | None:
        """What the user would give up with this argument."""
        return next((k for k, ss in KEPT.items() if argument in map(self.argument, ss)), None)

    def number(self, setting: Setting, default: int = 0) -> int:
        """A positive integer setting. An invalid value is the flag rules' to report."""
        value = self.engine.size(self.get(setting) or "")
        return value if value and value > 0 else default

    def is_on(self, setting: Setting) -> bool:
        argument = self.argument(setting)
        return argument is not None and not argument.negated

    def shown(self, setting: Setting) -> str:
        argument = self.argument(setting)
        return " ".join(self.command.argv[argument.start : argument.end]) if argument else ""

    def setting(self, **values: object) -> EditArgs:
        """The edit that gives settings these values. None removes one and True is a bare flag."""
        remove: list[str] = []
        add: list[str] = []
        for key, names in self.engine.spellings.items():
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
            call = call.edited([call.setting(served_name=self.engine.served_name(model.values[0]))])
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
