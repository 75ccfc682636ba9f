"""Parts of the doctor that the evals switch off, to measure what each one adds."""

import os
from typing import Literal


def is_off(part: Literal["rules", "recall", "inspection"]) -> bool:
    return part in os.environ.get("DOCTOR_WITHOUT", "").split(",")
