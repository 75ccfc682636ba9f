"""`doctor chat`."""

import sys
from typing import Annotated, get_args

import typer

from load_doctor.cli.launch_options import Allows, Untrained, Yes, chosen
from load_doctor.cli.model_options import BaseUrl, ModelName, model_of
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.domain.findings import Allow


def chat(
    name: Annotated[
        str | None, typer.Argument(metavar="[CHAT]", help="With --resume; by default the latest.")
    ] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with a conversation.")] = False,
    model: ModelName = None,
    base_url: BaseUrl = None,
    yes: Yes = False,
    allow: Allows = None,
    untrained: Untrained = False,
) -> None:
    """Talk a failure through: paste logs and commands, ask, steer, and approve repairs."""
    from load_doctor.chat.conversation import Conversation
    from load_doctor.chat.keyboard import Keyboard
    from load_doctor.chat.session import Session, folder, load_session
    from load_doctor.chat.words import piped_messages
    from load_doctor.tools.logs.source import pieces

    if name and not resume:
        raise DoctorError(f"to go on with a conversation, give: doctor chat --resume {name}")
    session = load_session(name) if resume else Session()
    # Permissions come from this invocation only, never from a resumed session.
    given = {
        "model": model_of(model, base_url, needed=False),
        "allow": chosen("--allow", allow, get_args(Allow)),
        "untrained": untrained,
    }
    session.case.options = session.case.options.model_copy(update=given)
    if sys.stdin is not None and sys.stdin.isatty():
        keyboard = Keyboard(folder() / "history")
        Conversation(session, keyboard, yes).hold(keyboard.messages())
    else:
        lines = "".join(pieces("-")).splitlines()
        Conversation(session, None, yes).hold(piped_messages(lines))
