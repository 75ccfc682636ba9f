"""Reasons to reject an engine that did not crash. Each becomes the type of a root error."""

from dataclasses import dataclass

from load_doctor.tools.domain.findings import Family, Finding, Fix

ADDRESS = "AddressUnusable"
DEGENERATE = "DegenerateOutput"
GARBLED = "GarbledText"
SKIPPED = "SkippedWeights"
REQUEST = "RequestFailed"
STALLED = "Stalled"
UNTESTED = "Untested"


@dataclass(frozen=True)
class Symptom:
    code: str
    family: Family
    meaning: str
    advice: str = ""


SYMPTOMS = {
    ADDRESS: Symptom(
        "address-unusable",
        "arguments",
        "The trial passed, and the command's own address cannot be listened on.",
        "Free that address, or give another",
    ),
    DEGENERATE: Symptom(
        "output-degenerate",
        "checkpoint-corrupt",
        "The engine starts, and the model's output is nonsense.",
        "Restore the weights, config and tokenizer from a copy that is known to be good. "
        "For random test weights, give --untrained",
    ),
    GARBLED: Symptom(
        "text-garbled",
        "tokenizer",
        "The engine starts, and its tokenizer does not give back the text that it took.",
        "Restore the tokenizer's files from a copy that is known to be good",
    ),
    SKIPPED: Symptom(
        "weights-skipped", "checkpoint-mismatch", "The engine went on without some weights."
    ),
    REQUEST: Symptom("request-fails", "engine-bug", "The engine starts, and a request fails."),
    STALLED: Symptom(
        "launch-stalled",
        "distributed",
        "The launch made no progress within the time limit.",
        "If it is only slow, give a longer --timeout",
    ),
    UNTESTED: Symptom(
        "output-untested", "engine-bug", "The engine starts, and its output cannot be tested."
    ),
}


@dataclass
class Rejected(Exception):
    kind: str
    detail: str

    @property
    def finding(self) -> Finding:
        symptom = SYMPTOMS[self.kind]
        advice = Fix(kind="other", safety="manual", summary=symptom.advice)
        return Finding(
            code=symptom.code,
            family=symptom.family,
            confidence="proven",
            cause=f"The engine started, but {self.detail}",
            fixes=[advice] if symptom.advice else [],
        )
