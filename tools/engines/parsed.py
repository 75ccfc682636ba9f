"""An engine's command, read as that engine would read it."""

from abc import ABC, abstractmethod
from dataclasses import replace
from functools import cached_property

from load_doctor.tools.domain.command import Command
from load_doctor.tools.domain.findings import Keep
from load_doctor.tools.engines.abilities import Abilities
from load_doctor.tools.engines.arguments import Argument, Flag, split
from load_doctor.tools.engines.syntax import KEPT, Setting, Syntax


class ParsedCommand(ABC):
    abilities: Abilities
    command: Command

    @property
    @abstractmethod
    def syntax(self) -> Syntax: ...

    @cached_property
    def start(self) -> int:
        found = self.syntax.find(self.command.argv)
        return found[1] if found else len(self.command.argv)

    @cached_property
    def arguments(self) -> list[Argument]:
        arguments = list(split(self.command.argv, self.start, self.resolve))
        named = {self.resolve(spelling)[0] for spelling in self.syntax.spellings["model"]}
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
        return self.command.argv[self.start - 1] == "serve"

    def resolve(self, typed: str) -> tuple[str, Flag | None, bool]:
        spelled, declared = self.syntax.normalize(typed), self.abilities.spellings
        base, dot, key = spelled.partition(".")
        if dot and base in declared:
            return f"{declared[base].name}.{key}", Flag(name=declared[base].name), False
        whole = spelled in declared or spelled in self.syntax.successors
        if not whole and self.syntax.abbreviates and spelled.startswith("--"):
            longer = [name for name in declared if name.startswith(spelled)]
            spelled = longer[0] if len(longer) == 1 else spelled
        if flag := declared.get(spelled):
            return flag.name, flag, spelled in flag.negations
        if not declared:
            for names in self.syntax.spellings.values():
                if spelled in names:
                    return names[0], None, False
        return spelled, None, False

    def flag_for(self, setting: Setting) -> str | None:
        """How this installation spells a setting, or None if it has no such flag."""
        known = self.abilities.spellings
        names = self.syntax.spellings.get(setting, ())
        return next((name for name in names if not known or name in known), None)

    def named(self, *flags: str) -> Argument | None:
        """The last use of any of these flags, which is the one that counts."""
        if flags not in self._named:
            names = {self.resolve(flag)[0] for flag in flags}
            self._named[flags] = next((a for a in self.arguments[::-1] if a.name in names), None)
        return self._named[flags]

    @cached_property
    def _named(self) -> dict[tuple[str, ...], Argument | None]:
        return {}

    def argument(self, setting: Setting) -> Argument | None:
        if setting == "model" and self._positional:
            words = (a for a in self.arguments if not a.typed)
            return self.named(*self.syntax.spellings["model"]) or next(words, None)
        return self.named(*self.syntax.spellings.get(setting, ()))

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
        """A positive integer setting. The flag rules report an invalid value."""
        value = self.syntax.size(self.get(setting) or "")
        return value if value and value > 0 else default

    def is_on(self, setting: Setting) -> bool:
        argument = self.argument(setting)
        return argument is not None and not argument.negated

    def shown(self, setting: Setting) -> str:
        argument = self.argument(setting)
        return " ".join(self.command.argv[argument.start : argument.end]) if argument else ""
