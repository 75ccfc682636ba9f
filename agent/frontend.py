"""How the graph talks to whoever runs it."""

from collections.abc import Callable

from pydantic import BaseModel

from load_doctor.tools.domain.change import Change
from load_doctor.tools.domain.findings import Allow, Finding


class Proposal(BaseModel, frozen=True, defer_build=True):
    """Changes that await approval: the first fix of each finding."""

    findings: list[Finding]
    needs: list[Allow] = []
    """The risky kinds among them that the user has not allowed beforehand."""
    allowed: bool = False
    """Whether all of it is of risky kinds that the user has allowed beforehand."""
    edits: str = ""
    """Of the user's own launch files, as a diff."""
    notes: list[str] = []
    """Where the overlay goes and how large it is."""


class Objection(BaseModel, frozen=True, defer_build=True):
    """A refusal after which the run goes on, with another proposal."""

    wish: str = ""
    """Why not, in the user's words."""
    edited: dict[int, list[Change]] = {}
    """By a finding's place in the proposal, the changes that the user wants instead."""


class Frontend:
    """Shows nothing and approves nothing. A front end overrides what it can do."""

    def notice(self, text: str) -> None:
        """One line that the user should see now."""

    def progress(self, stage: str, done: int = 0, total: int = 0) -> None:
        """What is going on, with the bytes done where they are counted."""

    def tool_called(self, line: str) -> None:
        """What the language model has just looked at."""
        self.notice(f"  > {line}")

    def approve(self, proposal: Proposal) -> bool | Objection:
        return False


class Notices(Frontend):
    """Passes on notices, and nothing else."""

    def __init__(self, notice: Callable[[str], None]) -> None:
        self._notice = notice

    def notice(self, text: str) -> None:
        self._notice(text)
