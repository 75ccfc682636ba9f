"""Speculative decoding: the engine reports drafted tokens."""

from load_doctor.tools.trial.symptoms import SPECULATION
from load_doctor.tools.trial.verifiers.session import Session
from load_doctor.tools.trial.verifiers.verdict import Verdict, failed, not_checked, passed

# Repetitive, so that n-gram methods find a match and a draft model is confident.
_PROMPT = "one two three four five six seven eight " * 10 + "one two"


def verify_speculation(session: Session) -> Verdict:
    body = {"prompt": _PROMPT, "max_tokens": 16, "temperature": 0, **session.api.text_only}
    drafts, method = session.api.drafts(body), session.service.speculation
    if drafts is None:
        return not_checked("the engine does not report on its drafts")
    if not drafts.enabled:
        return failed(SPECULATION, f"speculative decoding ({method}) is not running")
    if not drafts.tokens:
        return not_checked("it is enabled, but nothing was drafted for the test prompt")
    return passed(f"drafted {drafts.tokens} tokens")
