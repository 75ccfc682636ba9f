"""A command line with the folder and the variables that it runs under."""

import os
import shlex
from pathlib import Path

from pydantic import BaseModel, Field


class Command(BaseModel, frozen=True):
    argv: list[str]
    env: dict[str, str | None] = {}
    """What differs from the doctor's own environment. None unsets a variable."""
    cwd: str = Field(default_factory=lambda: str(Path.cwd()))

    def environ(self) -> dict[str, str]:
        merged = {**os.environ, **self.env}
        return {name: value for name, value in merged.items() if value is not None}

    def path(self, given: str) -> Path:
        """Where the command would look for `given`."""
        return Path(self.cwd, given)

    def shell(self) -> str:
        """The line that a person would type."""
        unset = [word for name, value in self.env.items() if value is None for word in ("-u", name)]
        assigned = [f"{k}={shlex.quote(v)}" for k, v in self.env.items() if v is not None]
        return " ".join([*(["env", *unset] if unset else []), *assigned, shlex.join(self.argv)])
