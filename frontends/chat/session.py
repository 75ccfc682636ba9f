"""A conversation as it is stored, so that it can be resumed."""

import uuid
from datetime import datetime
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from load_doctor.agent.investigator.llm.transcript import Message
from load_doctor.agent.state import State
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.home import home, write_text
from load_doctor.tools.vault import Vault


def folder() -> Path:
    path = home() / "chats"
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path


def _new_name() -> str:
    return f"{datetime.now():%Y%m%d}-{uuid.uuid4().hex[:6]}"


class Session(BaseModel):
    format: Literal[1] = 1
    name: str = Field(default_factory=_new_name)
    case: State = Field(default_factory=State)
    """The latest log, command and findings, and the limits that the user has set."""
    history: list[Message] = []
    last_answer: str = ""
    repairs: list[str] = []
    """The ids of this conversation's runs that have not been undone, oldest first."""

    @property
    def path(self) -> Path:
        return folder() / f"{self.name}.json"

    def save(self) -> None:
        vault = Vault.of(self.case.command) if self.case.command else Vault()
        masked = Session.model_validate(vault.masked(self.model_dump(mode="json")))
        write_text(self.path, masked.model_dump_json())


def load_session(name: str | None) -> Session:
    """Load the named session, or the latest if no name is given."""
    stored = sorted(folder().glob("*.json"), key=lambda path: -path.stat().st_mtime_ns)
    path = next((path for path in stored if name in (None, path.stem)), None)
    if path is None:
        recent = ", ".join(path.stem for path in stored[:3])
        raise DoctorError(
            f"there is no chat {name}; the latest are {recent}" if stored else "no chat to resume"
        )
    try:
        return Session.model_validate_json(path.read_bytes())
    except ValidationError as error:
        raise DoctorError(f"{path} is damaged, or from a newer load-doctor") from error
