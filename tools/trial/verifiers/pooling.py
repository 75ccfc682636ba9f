"""The tasks of pooling models: embeddings, reranking and classification."""

import math
from collections.abc import Iterable

from load_doctor.tools.trial.symptoms import DEGENERATE
from load_doctor.tools.trial.verifiers.completion import NAN
from load_doctor.tools.trial.verifiers.session import Session
from load_doctor.tools.trial.verifiers.verdict import Verdict, failed, passed

SENTENCES = ["A dog is running in the park.", "A puppy runs across the grass.", "Tax law changed."]
_ANSWERS = {
    "What is the capital of France?": "Paris is the capital of France.",
    "How do bees make honey?": "Bees make honey from the nectar of flowers.",
    "When does water boil?": "Water boils at 100 degrees Celsius.",
    "Who wrote Hamlet?": "Hamlet was written by William Shakespeare.",
}
_REVIEWS = [
    "I love it, this is wonderful!",
    "Terrible. I want my money back.",
    "Error 404 at 09:15",
]


def verify_embeddings(session: Session) -> Verdict:
    reply = session.api.post("/v1/embeddings", {"input": SENTENCES})
    vectors = [item["embedding"] for item in reply["data"]]
    if _has_nan(vectors):
        return NAN
    return passed("embedded a text") if session.untrained else judge_embeddings(vectors)


def judge_embeddings(vectors: list[list[float]]) -> Verdict:
    def cosine(one: list[float], other: list[float]) -> float:
        lengths = math.hypot(*one) * math.hypot(*other)
        return sum(a * b for a, b in zip(one, other, strict=True)) / (lengths or math.nan)

    alike, unlike = cosine(vectors[0], vectors[1]), cosine(vectors[0], vectors[2])
    if not alike > unlike + 0.01:
        detail = f"a paraphrase scores {alike:.2f}, and an unrelated sentence {unlike:.2f}"
        return failed(DEGENERATE, f"its embeddings carry no meaning: {detail}")
    return passed(f"tells a paraphrase ({alike:.2f}) from an unrelated sentence ({unlike:.2f})")


def verify_reranking(session: Session) -> Verdict:
    def scores(query: str) -> list[float]:
        reply = session.api.post("/v1/rerank", {"query": query, "documents": [*_ANSWERS.values()]})
        # SGLang answers with a bare list, and calls the field `score`.
        results = sorted(reply if isinstance(reply, list) else reply["results"], key=_index)
        return [result.get("relevance_score", result.get("score")) for result in results]

    table = [scores(query) for query in _ANSWERS]
    if _has_nan(table):
        return NAN
    if session.untrained:
        return passed("ranked some documents")
    right = sum(row[n] > max(row[:n] + row[n + 1 :]) for n, row in enumerate(table))
    detail = f"the answer first for {right} of {len(table)} questions"
    # One miss is allowed. Random scores get this far once in twenty times.
    if right < len(table) - 1:
        return failed(DEGENERATE, f"its ranking carries no meaning: it puts {detail}")
    return passed(f"ranks {detail}")


def verify_classification(session: Session) -> Verdict:
    """The labels' meaning is unknown, so the scores need only depend on the text."""
    # One request each: in a batch, equal results could differ by rounding.
    replies = (session.api.post(session.api.classify_route, {"input": text}) for text in _REVIEWS)
    table = [reply["data"][0]["probs"] for reply in replies]
    if _has_nan(table):
        return NAN
    if all(row == table[0] for row in table) and not session.untrained:
        return failed(DEGENERATE, "its classification gives the same scores to every text")
    return passed("classified some texts" + ", with different scores" * (not session.untrained))


def _index(result: dict[str, int]) -> int:
    return result["index"]


def _has_nan(table: Iterable[Iterable[float | None]]) -> bool:
    return any(value is None or not math.isfinite(value) for row in table for value in row)
