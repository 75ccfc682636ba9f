"""A part of a launch that may be behind its failure, and how much each kind of sign counts."""

from dataclasses import dataclass
from typing import Literal

from load_doctor.tools.domain.findings import Fix

Sign = Literal["traceback", "message", "comparison", "mention", "none"]

CONFIRMED = 1.3
"""The weight of what the reporter has seen the launch work without."""
HEADLINED = 0.6
"""The weight of what the report's title names."""
BLAMED = 0.5
"""The weight of what the reporter names in the sentence that tells of the trouble."""
MENTIONED = 0.32
"""The weight of what they name elsewhere."""
INDICATED = 0.3
"""The least weight of a suspect to which something in the report points."""
TURNED_ON = 0.2
"""The weight of a feature to which nothing points."""


@dataclass(frozen=True)
class Suspect:
    option: str
    """The flag or variable."""
    subject: str
    """For a sentence, as in `LoRA (--enable-lora)`."""
    weight: float
    fix: Fix
    sign: Sign = "none"
    evidence: str = ""
    chosen: bool = True
    """False for what the engine turned on by itself."""
    in_message: bool = False
    further: tuple[Fix, ...] = ()
    """Other ways around it."""
    why: str = ""


def what_follows(suspects: list[Suspect]) -> str:
    """The sentences after one that names the first suspect."""
    second = [f"The next suspect is {suspect.subject}." for suspect in suspects[1:2]]
    return "".join(f" {s}" for s in (*(first.why for first in suspects[:1]), *second) if s)


def distinct(fixes: list[Fix]) -> list[Fix]:
    first: dict[str, Fix] = {}
    for fix in fixes:
        first.setdefault(str(fix.changes or fix.summary), fix)
    return list(first.values())


def fixes_for(suspects: list[Suspect]) -> list[Fix]:
    """The first suspect's other fixes come before those of suspects that nothing points to."""
    lead = [s for at, s in enumerate(suspects) if not at or s.weight >= INDICATED]
    return [
        *(suspect.fix for suspect in lead),
        *(suspects[0].further if suspects and suspects[0].weight >= INDICATED else ()),
        *(suspect.fix for suspect in suspects if suspect not in lead),
    ]
