"""Whether text survives the engine's tokenizer.

A large model reads text without its spaces well enough to pass the likelihood test.
"""

from collections.abc import Sequence

from load_doctor.tools.trial.symptoms import DOUBLED_BOS, GARBLED
from load_doctor.tools.trial.verifiers.session import UNAVAILABLE, Session
from load_doctor.tools.trial.verifiers.verdict import Verdict, failed, not_checked, passed

WORDS = "the baker opens his shop"


def verify_tokenizer(session: Session) -> Verdict:
    try:
        tokens = session.api.tokenize(WORDS)
        back = session.api.detokenize(tokens)
    except UNAVAILABLE:
        return not_checked("the engine has no /tokenize and /detokenize routes")
    if WORDS not in back.lower():
        return failed(GARBLED, f"its tokenizer turns {WORDS!r} into {back[:80]!r}")
    return doubled_bos(session, tokens, "prompt") or passed("text survives tokenizing")


def doubled_bos(session: Session, tokens: Sequence[int], what: str) -> Verdict | None:
    if len(tokens) < 2 or tokens[0] != tokens[1]:
        return None
    first = session.api.detokenize(tokens[:1]).strip()
    is_special = len(first) > 2 and first[0] in "<["
    return failed(DOUBLED_BOS, f"each {what} begins with {first} twice") if is_special else None
