"""What the verifiers found."""

from dataclasses import dataclass
from typing import Literal

from load_doctor.tools.domain.coverage import Coverage
from load_doctor.tools.domain.findings import Finding
from load_doctor.tools.trial.symptoms import REQUEST, Rejected, warning

NO_REPLY = 0
_ROUTINE = ("tokenizing", "context", "served name")


@dataclass(frozen=True)
class Verdict:
    outcome: Literal["passed", "failed", "not checked"]
    evidence: str
    symptom: str | None = None
    """Of a failure, its kind in `symptoms`. With another outcome, the kind of a warning."""
    status: int | None = None
    """If a request failed: its HTTP status, or `NO_REPLY`."""


def passed(evidence: str, warning: str | None = None) -> Verdict:
    return Verdict("passed", evidence, warning)


def failed(symptom: str, evidence: str, status: int | None = None) -> Verdict:
    return Verdict("failed", evidence, symptom, status)


def not_checked(why: str, warning: str | None = None) -> Verdict:
    return Verdict("not checked", why, warning)


UNTRAINED = not_checked("--untrained was given")


@dataclass(frozen=True)
class Verification:
    verdicts: dict[str, Verdict]
    """By part, with each part after those that it depends on."""

    @property
    def coverage(self) -> list[Coverage]:
        return [
            Coverage(
                aspect=part,
                checked=verdict.outcome != "not checked",
                why="failed: " * (verdict.outcome == "failed") + verdict.evidence,
            )
            for part, verdict in self.verdicts.items()
        ]

    @property
    def seen(self) -> list[str]:
        """The evidence of the parts that passed, for the one-line summary."""
        notable = (v for part, v in self.verdicts.items() if not part.startswith(_ROUTINE))
        return [verdict.evidence for verdict in notable if verdict.outcome == "passed"]

    @property
    def warnings(self) -> list[Finding]:
        accepted = (v for v in self.verdicts.values() if v.outcome != "failed")
        return [warning(v.symptom, v.evidence) for v in accepted if v.symptom]

    def raise_first_failure(self) -> None:
        failures = [v for v in self.verdicts.values() if v.outcome == "failed"]
        # A request that kills the engine also fails all the others, which get no reply.
        if first := min(failures, key=lambda verdict: verdict.status == NO_REPLY, default=None):
            logged = first.symptom == REQUEST or (first.status or 0) >= 500
            raise Rejected(first.symptom or REQUEST, first.evidence, logged)
