"""Terminal input for the chat: history, completion, pasted text, and prompts."""

import sys
import termios
from collections.abc import Iterable, Iterator
from pathlib import Path

from prompt_toolkit import PromptSession
from prompt_toolkit.auto_suggest import AutoSuggestFromHistory
from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document
from prompt_toolkit.history import FileHistory
from prompt_toolkit.input.typeahead import clear_typeahead
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys

from load_doctor.chat.words import COMMANDS
from load_doctor.tools.secrets import printable, without_escapes

LONG_PASTE = 12
"""A paste of at least this many lines is shown as a placeholder."""
_MARK = "[pasted #"


class _MaskedHistory(FileHistory):
    def store_string(self, string: str) -> None:
        if _MARK not in string:
            super().store_string(printable(string))


class _Words(Completer):
    def get_completions(
        self, document: Document, complete_event: CompleteEvent
    ) -> Iterable[Completion]:
        typed = document.text_before_cursor
        if typed.startswith("/") and " " not in typed:
            for name, (_, meaning) in COMMANDS.items():
                if name.startswith(typed):
                    yield Completion(name, -len(typed), display_meta=meaning)
        elif complete_event.completion_requested:
            word = Document(typed.rpartition(" ")[2])
            yield from PathCompleter(expanduser=True).get_completions(word, complete_event)


class Keyboard:
    def __init__(self, history: Path) -> None:
        self._pastes: dict[str, str] = {}
        keys = _editing_keys()
        keys.add(Keys.BracketedPaste)(self._paste)
        self._session: PromptSession[str] = PromptSession(
            [("bold", "you> ")],
            history=_MaskedHistory(history),
            auto_suggest=AutoSuggestFromHistory(),
            completer=_Words(),
            key_bindings=keys,
            multiline=True,
            prompt_continuation="     ",
        )

    def messages(self) -> Iterator[str]:
        """Yield the user's messages until Ctrl-D. Ctrl-C clears the line."""
        while True:
            try:
                text = self._session.prompt()
            except KeyboardInterrupt:
                continue
            except EOFError:
                return
            for mark, pasted in self._pastes.items():
                text = text.replace(mark, f"\n{pasted}\n")
            yield text

    def ask(self, question: str, default: str = "") -> str:
        """Prompt for an answer. Keys typed before the prompt appeared are discarded."""
        asking: PromptSession[str] = PromptSession(key_bindings=_editing_keys(), multiline=True)
        termios.tcflush(sys.stdin, termios.TCIFLUSH)
        clear_typeahead(asking.input)
        try:
            return asking.prompt([("bold", question)], default=default).strip()
        except EOFError:
            raise KeyboardInterrupt from None

    def _paste(self, event: KeyPressEvent) -> None:
        text = without_escapes(event.data.replace("\r\n", "\n").replace("\r", "\n"))
        lines = len(text.splitlines())
        if lines >= LONG_PASTE or len(text) > 200 * LONG_PASTE:
            mark = f"{_MARK}{len(self._pastes) + 1}: {lines} lines]"
            self._pastes[mark], text = text, mark
        event.current_buffer.insert_text(text)


def _editing_keys() -> KeyBindings:
    keys = KeyBindings()

    @keys.add("enter")
    def send(event: KeyPressEvent) -> None:
        # Without bracketed paste, a newline counts as pasted if more input is already queued.
        waiting = any(key.key != Keys.CPRResponse for key in event.key_processor.input_queue)
        text = event.current_buffer.text
        if text.endswith("\\") or (waiting and text.partition(" ")[0] not in COMMANDS):
            event.current_buffer.insert_text("\n")
        else:
            event.current_buffer.validate_and_handle()

    @keys.add("escape", "enter")
    def break_line(event: KeyPressEvent) -> None:
        event.current_buffer.insert_text("\n")

    return keys
