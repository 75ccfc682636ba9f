"""Text completion, and whether the model's likelihoods are those of a language model."""

import math
import re
from collections.abc import Mapping
from statistics import fmean
from typing import Any

import httpx

from load_doctor.tools.engines.api import Scores
from load_doctor.tools.trial.symptoms import DEGENERATE, REQUEST
from load_doctor.tools.trial.verifiers.session import UNAVAILABLE, Session
from load_doctor.tools.trial.verifiers.verdict import (
    UNTRAINED,
    Verdict,
    failed,
    not_checked,
    passed,
)

PASSAGE = (
    "Every morning the baker opens his shop at six o'clock. He turns on the lights, heats the "
    "oven, and makes fresh bread for the people who live in the village. "
)
MAX_SURPRISE = 5.5
"""Nats per token of the passage. docs/reference/verification.md has typical scores."""
MAX_SURPRISE_AGAIN = 1.5
"""The limit for a repeat of the passage, which any model with working attention can copy."""
NAN = failed(DEGENERATE, "it computes NaN, so a weight is damaged or was not loaded")
_SHORT = {"prompt": "Once upon a", "max_tokens": 4, "temperature": 0}


def complete(session: Session, options: Mapping[str, Any] = {}) -> Any:
    body = {**_SHORT, **session.api.text_only, **options}
    return session.api.post("/v1/completions", body)["choices"][0]


def verify_completion(session: Session) -> Verdict:
    if "text" not in complete(session):
        return failed(REQUEST, "its reply to a completion request holds no text")
    return passed("answered a request")


def verify_likelihood(session: Session) -> Verdict:
    """Of the base model. Each adapter is judged by its own verifier."""
    base = session.api.selecting(None) if session.service.adapters else {}
    if session.untrained:
        return NAN if computes_nan(session, base) else UNTRAINED
    passage = passage_for(session)
    try:
        return judge_language(session.api.score((passage * 2).rstrip(), base), passage)
    except httpx.HTTPStatusError as error:
        if is_nan_error(error):
            return NAN
        if error.response.is_server_error:
            raise
        return not_checked(f"the engine does not score a prompt: {error.response.text[:200]}")


def passage_for(session: Session) -> str:
    """The passage, shortened if two copies of it would not fit the context."""
    try:
        context = session.api.context()
    except UNAVAILABLE:
        context = None
    if context and context < 100:
        return " ".join(PASSAGE.split()[: max(2, context // 3)]) + " "
    return PASSAGE


def is_nan_error(error: httpx.HTTPStatusError) -> bool:
    """JSON has no NaN: an engine either writes null, or fails to write its reply."""
    return bool(re.search(r"\bnan\b", error.response.text, re.IGNORECASE))


def computes_nan(session: Session, options: Mapping[str, Any]) -> bool:
    """Even random weights give numbers. Memory that was never loaded tends to give NaN."""
    try:
        scored = complete(session, {**options, "logprobs": 1}).get("logprobs") or {}
    except httpx.HTTPStatusError as error:
        return is_nan_error(error)
    values = scored.get("token_logprobs") or [t["logprob"] for t in scored.get("content", [])]
    return bool(values) and all(value is None or math.isnan(value) for value in values)


def judge_language(scores: Scores, passage: str) -> Verdict:
    first = [-value for offset, value in scores if offset < len(passage)]
    # The model cannot tell from the first few words that the passage is being repeated.
    again = [-value for offset, value in scores if offset >= 1.15 * len(passage)]
    surprise, surprise_again = fmean(first), fmean(again or [0])
    whole = passage == PASSAGE
    limit = MAX_SURPRISE if whole else MAX_SURPRISE + 1.5
    if not surprise <= limit:
        detail = f"plain English costs it {surprise:.1f} nats a token, and the limit is {limit}"
        return failed(DEGENERATE, f"it talks nonsense: {detail}")
    if whole and not surprise_again <= MAX_SURPRISE_AGAIN:
        detail = f"{surprise_again:.1f} nats a token, and the limit is {MAX_SURPRISE_AGAIN}"
        return failed(DEGENERATE, f"it cannot repeat what it has just read: {detail}")
    return passed(f"reads English at {surprise:.1f} nats a token (limit {limit})")
