"""Repairs a GGUF file of any architecture, by trying what llama.cpp's own error suggests.

llama.cpp names only its first fault. Each step answers that one, and a chain of steps is offered
only if the rehearsal then loads the whole file.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from load_doctor.knowledge.models.gguf_model import GgufModel
from load_doctor.knowledge.models.leftovers import TOO_MANY
from load_doctor.knowledge.models.tensor_names import parse
from load_doctor.knowledge.operators import operator
from load_doctor.knowledge.operators.files import edit_files
from load_doctor.knowledge.operators.gguf_search.attempt import Attempt, Step
from load_doctor.knowledge.operators.gguf_search.metadata import corrected
from load_doctor.knowledge.operators.gguf_search.tensors import all_read, found, reshaped
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.domain.findings import Fix
from load_doctor.tools.facts import Facts

MOST_REHEARSALS = 40
_SHAPE = re.compile(r"tensor '(.+?)' has wrong shape; expected ([\d, ]+), got ([\d, ]+)")
_MISSING = re.compile(r"missing tensor '(.+?)'|tensor '(.+?)' not found")
_SAME_NETWORK = {"mistral": "llama", "mixtral": "llama", "qwen25": "qwen2", "gemma3text": "gemma3"}


@operator
def reconcile_gguf(facts: Facts) -> list[Fix]:
    """Search for the metadata, tensor names and shapes with which llama.cpp loads a GGUF file."""
    model, refusal = GgufModel.of(facts), facts.rehearsal.refusal
    if not model or not refusal:
        return []
    for attempt in islice(_search(Attempt(model), [refusal.message]), MOST_REHEARSALS):
        if attempt:
            summary = "; ".join(dict.fromkeys(step.summary for step in attempt.steps))
            changes, summary = attempt.changes, f"{summary}. llama.cpp then loads the file"
            fix = edit_files(summary[0].upper() + summary[1:], changes, "tradeoff")
            return [fix]
    return []


def _search(attempt: Attempt, errors: list[str]) -> Iterator[Attempt | None]:
    """Yields once for each rehearsal: the attempt if it passed, or else None."""
    further = []
    for step in _steps(attempt, errors[-1]):
        tried = replace(attempt, steps=(*attempt.steps, step))
        with suppress(DoctorError):
            result = attempt.model.facts.rehearse(tried.changes)
            yield tried if result.passed else None
            if result.refusal and _subject(result.refusal.message) not in map(_subject, errors):
                further.append((tried, result.refusal.message))
    for tried, error in further:
        yield from _search(tried, [*errors, error])


def _subject(error: str) -> str:
    """Another wrong shape of the same tensor is no progress."""
    return error.partition("; expected")[0]


def _steps(attempt: Attempt, error: str) -> Iterator[Step]:
    if shape := _SHAPE.search(error):
        wanted, stored = ([int(n) for n in shape[group].split(",")] for group in (2, 3))
        yield from reshaped(attempt, shape[1], wanted, stored[: len(wanted)])
    elif missing := _MISSING.search(error):
        yield from found(attempt, parse(missing[1] or missing[2]).pattern)
    elif TOO_MANY in error or ("tensor name" in error and "too long" in error):
        yield from all_read(attempt)
    elif "unknown model architecture" in error:
        plain = re.sub(r"forcausallm$|[\W_]", "", attempt.architecture.lower())
        meant = _SAME_NETWORK.get(plain, plain)
        yield Step(f"call the architecture {meant}", architecture=meant)
    else:
        yield from corrected(attempt, error)
