"""Chat: the template renders the conversation, and the token that ends a turn stops generation."""

import re
from contextlib import suppress

from load_doctor.tools.trial.symptoms import CHAT, ENDLESS, NO_CHAT, TURN_UNSURE
from load_doctor.tools.trial.verifiers.session import UNAVAILABLE, Session, thinking, user
from load_doctor.tools.trial.verifiers.tokenizer import doubled_bos
from load_doctor.tools.trial.verifiers.verdict import Verdict, failed, not_checked, passed

QUESTION = "What is the capital of France?"
ANSWER = "The capital of France is Paris."
_THANKS = "Thank you."
_MARKER = re.compile(r"<[^<>\s]+>|\[[A-Z_/]+\]")
_LIKELY = -5.0
"""The log-probability above which a model counts as one that writes a token by itself."""
_FREE_TOKENS = 48


def verify_chat(session: Session) -> Verdict:
    service = session.service
    if not service.chat:
        warning = NO_CHAT if service.template == "" else None
        return not_checked("the model has no chat template, as is usual for a base model", warning)
    session.chat(QUESTION, {"max_tokens": 1, **session.free_text})
    prompt = session.rendered(
        user(QUESTION), {"role": "assistant", "content": ANSWER}, user(_THANKS)
    )
    # A template for OCR or speech may put a fixed instruction in the place of the message.
    if QUESTION not in prompt and not service.inputs and _ignores_messages(session):
        return failed(CHAT, "its chat template leaves the user's message out of the prompt")
    if prompt:
        tokens = session.api.render({"messages": [user(QUESTION)]})
        if doubled := doubled_bos(session, tokens, "chat prompt"):
            return doubled
    return _verify_turn(session, prompt)


def _ignores_messages(session: Session) -> bool:
    def length(text: str) -> int:
        body = {"messages": [user(text)], "max_tokens": 1, **session.free_text}
        return int(session.api.post("/v1/chat/completions", body)["usage"]["prompt_tokens"])

    with suppress(*UNAVAILABLE):
        return length(QUESTION) == length(f"{QUESTION} {_THANKS}")
    return False


def _verify_turn(session: Session, prompt: str) -> Verdict:
    """The markers after the assistant's answer are forced, so the model's skill plays no part."""
    before, _, after = prompt.partition(ANSWER)
    written = _MARKER.findall(after.partition(_THANKS)[0])
    own, template = session.service.end_of_turn, session.service.template
    # Some formats end the last turn with another token than earlier turns.
    markers = [*written, own] if own and own in (template or "") else written
    tokens = {m: token for m in markers if (token := session.token_of(m)) is not None}
    running_on = []
    for marker, token in tokens.items():
        reply = session.forced(QUESTION, token, {"max_tokens": 2})
        if reply and reply.finish == "stop":
            return passed(f"a chat turn ends on {marker}")
        running_on += [marker] if reply else []
    if written and written[0] not in tokens and own and own not in prompt:
        source = "the engine's default template" if template == "" else "its chat template"
        detail = f"{source} ends a turn with {written[0]}, and this model's turns end with {own}"
        return failed(CHAT, detail)

    end = running_on[0] if running_on and running_on == list(tokens) else None
    if end and (session.untrained or _writes(session, before + ANSWER + after, end)):
        return failed(ENDLESS, f"a chat turn never ends: its end marker {end} is not a stop token")
    # After one short answer, even a talkative model gives another.
    turns = [user(QUESTION), {"role": "assistant", "content": ANSWER}, user("And of Italy?")]
    options = {"messages": turns, "max_tokens": _FREE_TOKENS, **thinking(False)}
    if not session.untrained and session.chat(QUESTION, options).finish == "stop":
        return passed("a chat turn ended by itself")
    if end:
        # Base models are often published with the chat template of their tuned version.
        why = f"the template's {end} is not a stop token, and the model does not write it either"
        return not_checked(why, TURN_UNSURE)
    return not_checked("chat is answered, but no token that ends a turn could be identified")


def _writes(session: Session, prompt: str, marker: str) -> bool:
    """Whether the model itself would write the marker after a complete answer."""
    end = prompt.index(marker, prompt.index(ANSWER)) if marker in prompt.partition(ANSWER)[2] else 0
    with suppress(*UNAVAILABLE):
        return not end or session.api.score(prompt[:end] + marker)[-1][1] > _LIKELY
    return True
