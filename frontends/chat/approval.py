"""Approving, refusing or editing a proposal in the chat."""

import shlex
from collections.abc import Callable
from typing import Any

import yaml
from pydantic import TypeAdapter, ValidationError

from load_doctor.agent.frontend import Objection, Proposal
from load_doctor.chat.keyboard import Keyboard
from load_doctor.chat.screen import Screen
from load_doctor.render import terminal
from load_doctor.tools.domain.change import Change
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.domain.findings import Finding

_CHANGES = TypeAdapter(list[Change])
_WORDS = ("add", "remove")


class Approver(Screen):
    def __init__(self, keyboard: Keyboard | None, yes: bool, wish: Callable[[str], None]) -> None:
        super().__init__()
        self._keyboard, self._yes, self._wish = keyboard, yes, wish
        self.shown: list[Finding] = []

    def approve(self, proposal: Proposal) -> bool | Objection:
        self.shown += proposal.findings
        self.show(terminal.proposal_parts(proposal))
        if proposal.allowed or (self._yes and not proposal.needs):
            return True
        if self._keyboard is None:
            return False
        risky = terminal.caution(proposal)
        question = f"{risky}Apply and relaunch? [{'y/N' if risky else 'Y/n'}/edit, or why not] "
        while True:
            reply = self._keyboard.ask(question)
            word = reply.lower() or ("n" if risky else "y")
            if word in ("y", "yes", "n", "no"):
                return word.startswith("y")
            if word in ("e", "edit"):
                if edited := self._edits(self._keyboard, proposal):
                    return Objection(edited=edited)
            elif " " in reply and not word.startswith(("/", "y ", "yes")):
                self._wish(reply)
                return Objection(wish=reply)

    def _edits(self, keyboard: Keyboard, proposal: Proposal) -> dict[int, list[Change]]:
        self.aside("Enter accepts, Alt-Enter breaks the line, and no text drops the change.")
        edited = {}
        for at, finding in enumerate(proposal.findings):
            self.aside(finding.fixes[0].summary)
            shown = text = as_text(finding.fixes[0].changes)
            while (text := keyboard.ask("", text)) != shown:
                try:
                    edited[at] = from_text(text)
                    break
                except DoctorError as error:
                    self.notice(str(error))
        return edited


def as_text(changes: list[Change]) -> str:
    """The changes as YAML for the user to edit, with flags on one line as in a shell."""
    entries = [{"op": c.op, **c.model_dump(mode="json", exclude_defaults=True)} for c in changes]
    for entry in entries:
        if entry["op"] == "args":
            entry |= {key: shlex.join(entry.pop(key)) for key in _WORDS[::-1] if key in entry}
    return yaml.safe_dump(entries, sort_keys=False, allow_unicode=True, width=1000).strip()


def from_text(text: str) -> list[Change]:
    try:
        entries = yaml.safe_load(text) or []
        return _CHANGES.validate_python([_typed(entry) for entry in entries])
    except ValidationError as error:
        first = error.errors()[0]
        raise DoctorError(f"{'.'.join(map(str, first['loc'][1:]))}: {first['msg']}") from error
    except (yaml.YAMLError, TypeError, ValueError, AttributeError) as error:
        raise DoctorError("That is no YAML list of changes, each with its `op`.") from error


def _typed(entry: dict[str, Any]) -> dict[str, Any]:
    if entry.get("op") == "args":
        return entry | {key: shlex.split(str(entry.get(key) or "")) for key in _WORDS}
    if entry.get("op") == "env" and isinstance(entry.get("value"), int | float):
        return entry | {"value": str(entry["value"])}
    return entry
