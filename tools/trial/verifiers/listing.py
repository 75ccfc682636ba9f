"""The context length and the served names are those of the command."""

from contextlib import suppress

from load_doctor.tools.trial.symptoms import LISTING
from load_doctor.tools.trial.verifiers.completion import complete
from load_doctor.tools.trial.verifiers.session import UNAVAILABLE, Session
from load_doctor.tools.trial.verifiers.verdict import Verdict, failed, not_checked, passed


def find_model(session: Session) -> Verdict:
    """The evidence is the name of the base model, which the engines list first."""
    return passed(session.api.get("/v1/models")["data"][0]["id"])


def verify_context(session: Session) -> Verdict:
    promised, served = session.service.context or 0, None
    with suppress(*UNAVAILABLE):
        served = session.api.context()
    if not served:
        return not_checked("the engine does not report its context length")
    if served < promised:
        return failed(
            LISTING, f"its context is {served} tokens, and the command asks for {promised}"
        )
    return passed(f"has a context of {served} tokens")


def verify_name(name: str, session: Session) -> Verdict:
    listed = [card["id"] for card in session.api.get("/v1/models")["data"]]
    if name not in listed:
        try:
            complete(session, {"model": name})
        except UNAVAILABLE:
            return failed(LISTING, f"it does not serve the name {name}, only {', '.join(listed)}")
    return passed(f"serves the name {name}")
