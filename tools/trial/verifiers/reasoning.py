"""Reasoning: the parser keeps the model's thoughts and their markers out of the answer."""

from typing import NamedTuple

from load_doctor.tools.trial.symptoms import REASONING, REASONING_UNUSED
from load_doctor.tools.trial.verifiers.session import Session, thinking, user
from load_doctor.tools.trial.verifiers.verdict import Verdict, failed, not_checked, passed


class Markers(NamedTuple):
    start: str
    end: str


_KNOWN = (
    Markers("<think>", "</think>"),
    Markers("[THINK]", "[/THINK]"),
    Markers("<seed:think>", "</seed:think>"),
    Markers("\u25c1think\u25b7", "\u25c1/think\u25b7"),
    Markers("<|START_THINKING|>", "<|END_THINKING|>"),
    Markers("<|channel>", "<channel|>"),
)
QUESTION = "What is 2 + 2? Give only the number."
_FREE_TOKENS = 96


def markers_of(session: Session) -> Markers | None:
    template = session.service.template or ""
    return next((m for m in _KNOWN if m.start in template or m.end in template), None)


def verify_reasoning(session: Session) -> Verdict:
    parser, markers = session.service.reasoning_parser, markers_of(session)
    forced = markers and _verify_marker(session, markers)
    if forced and forced.outcome == "failed":
        return forced
    if session.untrained:
        return forced or not_checked("the template has no reasoning marker that could be forced")
    reply = session.chat(QUESTION, {"max_tokens": _FREE_TOKENS, **thinking(True)})
    if leaked := next((m.end for m in _KNOWN if m.end in reply.content), None):
        return failed(REASONING, f"the reasoning parser {parser} leaves {leaked} in the answer")
    if reply.finish == "stop" and reply.reasoning.strip() and not reply.content.strip():
        detail = f"the reasoning parser {parser} takes a whole answer for reasoning"
        if markers or session.service.template is None:
            return passed(f"{detail} if the model does not think first", REASONING_UNUSED)
        return failed(REASONING, f"{detail}, and the chat template has no reasoning markers")
    if reply.reasoning.strip():
        return passed("reasoning is kept apart from the answer")
    return forced or not_checked("the model did not reason, and no marker could be forced")


def _verify_marker(session: Session, markers: Markers) -> Verdict | None:
    """Force the marker that the model would write next. A fitting parser consumes it."""
    turn = session.rendered(user(QUESTION), **thinking(True)).rpartition(QUESTION)[2]
    marker = markers.end if markers.start in turn else markers.start
    token = session.token_of(marker)
    # A template that closes the block itself has switched reasoning off.
    if token is None or markers.end in turn:
        return None
    # llama.cpp only opens a block that has some text in it. A second end marker would be answer.
    count = 1 if marker == markers.end else 3
    options = {"max_tokens": count, "skip_special_tokens": False, **thinking(True)}
    reply = session.forced(QUESTION, token, options)
    if reply is None:
        return None
    if marker in reply.content or (marker in reply.reasoning and marker == markers.end):
        parser = session.service.reasoning_parser
        return failed(REASONING, f"the reasoning parser {parser} does not recognize {marker}")
    return passed(f"{marker} is kept out of the answer")
