"""Whether an engine that reports ready really serves its model."""

import math
import re
from collections.abc import Mapping
from contextlib import suppress
from statistics import fmean
from typing import Any

import httpx

from load_doctor.tools.trial import request
from load_doctor.tools.trial.symptoms import (
    DEGENERATE,
    GARBLED,
    REQUEST,
    SKIPPED,
    UNTESTED,
    Rejected,
)
from load_doctor.tools.trial.trial import Trial

PASSAGE = (
    "Every morning the baker opens his shop at six o'clock. He turns on the lights, heats the "
    "oven, and makes fresh bread for the people who live in the village. "
)
MAX_SURPRISE = 5.5
"""Nats per token of the passage. docs/safety.md has what sound and damaged models score."""
MAX_SURPRISE_AGAIN = 1.5
"""The limit for a repeat of the passage, which any model with working attention can copy."""
WORDS = "the baker opens his shop"
SENTENCES = ["A dog is running in the park.", "A puppy runs across the grass.", "Tax law changed."]


def verify(trial: Trial, own: Mapping[str, Any] | None, untrained: bool) -> list[str]:
    """What was seen to work. Raises `Rejected` at the first step that fails."""
    try:
        seen = _run_checks(trial, own, untrained)
    except httpx.HTTPStatusError as error:
        reply = error.response
        detail = f"{reply.url.path} gave HTTP {reply.status_code}: {reply.text[:600]}"
        raise Rejected(REQUEST, detail) from error
    except httpx.HTTPError as error:
        raise Rejected(REQUEST, f"the engine did not answer a request: {error!r}") from error
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise Rejected(REQUEST, f"the engine's answer cannot be read: {error!r}") from error
    if trial.watch.skipped:
        raise Rejected(SKIPPED, trial.watch.skipped[:600])
    if not trial.process.listens_on(trial.port):
        raise Rejected(REQUEST, "the engine ended after its first requests")
    return seen


def _run_checks(trial: Trial, own: Mapping[str, Any] | None, untrained: bool) -> list[str]:
    client = trial.client
    listed = client.get("/v1/models").raise_for_status().json()["data"]
    model = listed[0]["id"]
    asked = {"model": model, "prompt": "Once upon a", "max_tokens": 4, "temperature": 0}
    reply = client.post("/v1/completions", json={**asked, **trial.engine.server.completion_options})
    if reply.is_success and reply.json().get("choices"):
        seen = ["answered a request"]
        if untrained:
            _test_numbers(client, {**asked, **trial.engine.server.completion_options})
        else:
            _test_tokenizer(trial, model)
            seen.append(_test_language(trial, model, listed[0].get("max_model_len")))
    elif (vectors := _embed(client, model)) is not None:
        seen = ["embedded a text", *([] if untrained else [judge_embeddings(vectors)])]
    elif reply.status_code in (404, 405, 501):
        raise Rejected(
            UNTESTED, "it serves neither completions nor embeddings, all that I can test"
        )
    else:
        raise Rejected(REQUEST, f"a completion gave HTTP {reply.status_code}: {reply.text[:600]}")
    if own:
        request.send(client, own, [entry["id"] for entry in listed])
        seen.append("answered your request")
    return seen


def _test_numbers(client: httpx.Client, asked: Mapping[str, Any]) -> None:
    """Even random weights give numbers. Memory that was never loaded tends to give NaN."""
    reply = client.post("/v1/completions", json={**asked, "logprobs": 1})
    scored = (reply.json()["choices"][0].get("logprobs") if reply.is_success else None) or {}
    values = scored.get("token_logprobs") or [t["logprob"] for t in scored.get("content", [])]
    # JSON has no NaN: an engine writes null, or fails to write its reply.
    unwritable = not reply.is_success and re.search(r"\bnan\b", reply.text, re.IGNORECASE)
    if unwritable or (values and all(value is None or math.isnan(value) for value in values)):
        raise Rejected(DEGENERATE, "it computes NaN, so a weight is damaged or was not loaded")


def _test_tokenizer(trial: Trial, model: str) -> None:
    """A large model reads text without its spaces well enough to pass the test of language."""
    taken, given = trial.engine.server.text_fields
    # Older releases lack these routes.
    with suppress(httpx.HTTPStatusError, LookupError):
        reply = trial.client.post("/tokenize", json={"model": model, taken: WORDS})
        tokens = reply.raise_for_status().json()["tokens"]
        reply = trial.client.post("/detokenize", json={"model": model, "tokens": tokens})
        if WORDS not in (back := reply.raise_for_status().json()[given]).lower():
            raise Rejected(GARBLED, f"its tokenizer turns {WORDS!r} into {back[:80]!r}")


def _test_language(trial: Trial, model: str, context: int | None) -> str:
    passage = PASSAGE
    if context and context < 100:
        passage = " ".join(PASSAGE.split()[: max(2, context // 3)]) + " "
    return judge_language(
        trial.engine.server.score(trial.client, model, (passage * 2).rstrip()), passage
    )


def judge_language(scores: list[tuple[int, float]], passage: str) -> str:
    first = [-value for offset, value in scores if offset < len(passage)]
    # The first words of the copy cannot be known to be a copy.
    again = [-value for offset, value in scores if offset >= 1.15 * len(passage)]
    surprise, surprise_again = fmean(first), fmean(again or [0])
    whole = passage == PASSAGE
    limit = MAX_SURPRISE if whole else MAX_SURPRISE + 1.5
    if not surprise <= limit:
        detail = f"plain English costs it {surprise:.1f} nats a token, and the limit is {limit}"
        raise Rejected(DEGENERATE, f"it talks nonsense: {detail}")
    if whole and not surprise_again <= MAX_SURPRISE_AGAIN:
        detail = f"{surprise_again:.1f} nats a token, and the limit is {MAX_SURPRISE_AGAIN}"
        raise Rejected(DEGENERATE, f"it cannot repeat what it has just read: {detail}")
    return f"reads English at {surprise:.1f} nats a token (limit {limit})"


def _embed(client: httpx.Client, model: str) -> list[list[float]] | None:
    reply = client.post("/v1/embeddings", json={"model": model, "input": SENTENCES})
    return [item["embedding"] for item in reply.json()["data"]] if reply.is_success else None


def judge_embeddings(vectors: list[list[float]]) -> str:
    def cosine(one: list[float], other: list[float]) -> float:
        lengths = math.hypot(*one) * math.hypot(*other)
        return sum(a * b for a, b in zip(one, other, strict=True)) / (lengths or math.nan)

    alike, unlike = cosine(vectors[0], vectors[1]), cosine(vectors[0], vectors[2])
    if not alike > unlike + 0.01:
        detail = f"a paraphrase scores {alike:.2f}, and an unrelated sentence {unlike:.2f}"
        raise Rejected(DEGENERATE, f"its embeddings carry no meaning: {detail}")
    return f"tells a paraphrase ({alike:.2f}) from an unrelated sentence ({unlike:.2f})"
