"""What a tool is, and what it may look at."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar

from pydantic import BaseModel, ConfigDict

from load_doctor.agent.frontend import Frontend
from load_doctor.agent.state import State
from load_doctor.tools.domain.command import Command
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.domain.findings import Finding

if TYPE_CHECKING:
    from load_doctor.agent.planning.planner import Planner
    from load_doctor.tools.facts import Facts

PAGE = 60
MOST_HITS = 40
_LINK = re.compile(r"(?:\b[a-z][a-z0-9+]{1,12}://|\bwww\.)[^\s<>()\[\]\"'`]*[\w/]", re.IGNORECASE)
_LOOPBACK = re.compile(r"https?://(localhost|127\.0\.0\.1)(:\d+)?(/[\w/]*)?")


@dataclass
class Scene:
    state: State
    frontend: Frontend
    planner: Planner | None = None
    """The only way to this machine. Without it there is the report's text, and no more."""
    links: set[str] = field(default_factory=set)
    """Those that the knowledge base gave. One that stands in a log or a model card is not."""
    finding: Finding | None = None
    said: str = ""
    """An answer in words, in a conversation."""
    done: bool = False

    @property
    def facts(self) -> Facts:
        return self.planning.facts

    @property
    def planning(self) -> Planner:
        if self.planner is None:
            raise DoctorError("this machine cannot be inspected")
        return self.planner

    @property
    def command(self) -> Command:
        """Every word and variable in which a secret of the user's may stand."""
        given = self.state.command or Command(argv=[])
        bare = self.facts.call.command if self.planner else given
        return Command(argv=[*given.argv, *bare.argv], env=given.env | bare.env)

    def cited(self, text: str) -> str:
        """A model's words without the links that it was not given."""

        def vetted(link: re.Match[str]) -> str:
            known = link[0] in self.links or _LOOPBACK.fullmatch(link[0])
            return link[0] if known else "[link removed]"

        return _LINK.sub(vetted, text)


class Tool(BaseModel):
    """The fields are its arguments, and the docstring is what the model is told of it."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    name: ClassVar[str]
    final: ClassVar[bool] = False
    """Whether it can end an investigation."""

    def run(self, scene: Scene) -> str:
        """A `DoctorError` goes back to the model."""
        raise NotImplementedError

    @classmethod
    def purpose(cls) -> str:
        return " ".join((cls.__doc__ or "").split())

    @classmethod
    def parameters(cls) -> dict[str, Any]:
        schema = cls.model_json_schema()
        for argument in schema["properties"].values():
            argument.pop("title", None)
        return {key: value for key, value in schema.items() if key not in ("title", "description")}


def page(lines: Sequence[str], first: int, numbered: bool = True) -> str:
    first = max(1, first)
    shown = list(enumerate(lines[first - 1 : first - 1 + PAGE], first))
    if not shown:
        raise DoctorError(f"there are only {len(lines)} lines")
    body = (f"{number}|{line}" if numbered else line for number, line in shown)
    return "\n".join([f"lines {first}-{shown[-1][0]} of {len(lines)}", *body])


def listed(items: Iterable[str], nothing: str = "nothing found") -> str:
    found = list(items)
    rest = [f"and {len(found) - MOST_HITS} more; narrow the search"] * (len(found) > MOST_HITS)
    return "\n".join([*found[:MOST_HITS], *rest]) or nothing
