"""Why an engine that did not crash is not accepted. Each is the type of a report's root error."""

from dataclasses import dataclass

from load_doctor.tools.findings import Family

DEGENERATE = "DegenerateOutput"
SKIPPED = "SkippedWeights"
REQUEST = "RequestFailed"
STALLED = "Stalled"
UNTESTED = "Untested"

FINDINGS: dict[str, tuple[str, Family]] = {
    DEGENERATE: ("output-degenerate", "checkpoint-corrupt"),
    SKIPPED: ("weights-skipped", "checkpoint-mismatch"),
    REQUEST: ("request-fails", "engine-bug"),
    STALLED: ("launch-stalled", "distributed"),
    UNTESTED: ("output-untested", "engine-bug"),
}


@dataclass
class Rejected(Exception):
    kind: str
    detail: str
