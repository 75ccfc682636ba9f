"""Reconcile: corrects the config against the tensors and the engine's own validation.

Candidates are cheap guesses. Each is rehearsed, and only those that get further are kept.
"""

from collections.abc import Iterator
from itertools import chain, islice

from load_doctor.knowledge.operators import operator
from load_doctor.knowledge.operators.config import CONFIG, edit_config, edit_json
from load_doctor.knowledge.operators.config_guesses import Guess
from load_doctor.knowledge.operators.config_guesses.refusals import from_refusal
from load_doctor.knowledge.operators.config_guesses.shapes import from_tensors
from load_doctor.tools.domain.findings import Fix
from load_doctor.tools.domain.rehearsal import Rehearsal
from load_doctor.tools.facts import Facts

_MOST_TRIED = 16
_MOST_KEPT = 3


@operator
def reconcile_config(facts: Facts) -> list[Fix]:
    """Correct the config values that the engine refuses, or that contradict the tensors."""
    before = facts.rehearsal
    if not before.faults or (before.refusal and before.refusal.stage == "flags"):
        return []
    guesses = {repr(guess): guess for guess in chain(from_tensors(facts), from_refusal(facts))}
    helpful = sorted(
        islice(_helpful(facts, list(guesses.values())), _MOST_KEPT), key=lambda pair: pair[0]
    )
    return [fix for faults, fix in helpful if faults == helpful[0][0]]


def _helpful(facts: Facts, guesses: list[Guess]) -> Iterator[tuple[int, Fix]]:
    for guess in guesses[:_MOST_TRIED]:
        fix = _fix(facts, guess)
        after = facts.rehearse(fix.changes) if fix.changes else Rehearsal()
        if after.checked and _is_progress(facts.rehearsal, after, guess):
            yield after.faults, fix
            # Only the split of a width into heads leaves a choice that shapes cannot settle.
            if after.passed and not any("head" in key for key in guess.values):
                return


def _is_progress(before: Rehearsal, after: Rehearsal, guess: Guess) -> bool:
    if before.refusal and before.refusal.stage != "tensors":
        if not after.refusal or after.refusal.stage != before.refusal.stage:
            return after.improves_on(before) or (bool(guess.values) and not after.refusal)
        # Two faults of one stage show one after the other.
        keys = [key.rpartition(".")[2] for key in (*guess.values, *guess.remove)]
        return any(k in before.refusal.message and k not in after.refusal.message for k in keys)
    # A value that mends some tensors and spoils others is not the one that was wrong.
    spoilt = (
        after.misshapen.keys() - before.misshapen.keys()
        or after.missing.keys() - before.missing.keys()
    )
    return after.improves_on(before) and not spoilt


def _fix(facts: Facts, guess: Guess) -> Fix:
    steps = [f"set {key} to {str(value)[:60]}" for key, value in guess.values.items()]
    steps += [f"remove {key}" for key in guess.remove]
    summary = (
        ", ".join(steps)
        + f" in {guess.file}" * (guess.file != CONFIG)
        + f"; {guess.cost}" * bool(guess.cost)
    )
    summary = summary[0].upper() + summary[1:]
    if guess.file == CONFIG:
        fix = edit_config(facts, summary, guess.values, guess.remove)
    else:
        fix = edit_json(guess.file, summary, guess.values, guess.remove)
    return fix.model_copy(update={"safety": "tradeoff"}) if guess.cost else fix
