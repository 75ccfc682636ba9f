"""The rule's reading of made-up rehearsals. Real ones are in tests/tools/rehearsal."""

from dataclasses import replace

import pytest

from load_doctor.knowledge.rules.tensors import rehearsed
from load_doctor.knowledge.rules.verdict import finding
from load_doctor.tools.domain.change import EditJson
from load_doctor.tools.domain.findings import Fix
from load_doctor.tools.domain.rehearsal import STAGES, Refusal, Rehearsal
from tests.support.rehearsals import HIDDEN, dense, inspector_of

NORM, ABSENT = "model.norm.weight", "model.scale.weight"
PASSED = Rehearsal(checked=STAGES)
LACKING = Rehearsal(checked=STAGES, missing={ABSENT: (HIDDEN,)})
EDIT = Fix(kind="config", safety="safe", summary="Edit", changes=[EditJson(file="config.json")])
GUESS = finding("config-dimension-wrong", "model-config", "a guess", fixes=[EDIT])


@pytest.fixture
def review(tmp_path):
    def run(rehearsal, *findings, after=None):
        facts = inspector_of(tmp_path / "model", dense()).facts()
        facts = replace(facts, rehearse=lambda changes: (changes and after) or rehearsal)
        return rehearsed.review(facts, list(findings))

    return run


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"missing": {ABSENT: (7,)}, "ignored": (NORM,)}, "tensors-missing"),
        ({"missing": {ABSENT: (HIDDEN,)}, "ignored": (NORM,)}, "tensors-misnamed"),
        ({"misshapen": {NORM: (7,)}}, "tensors-misshapen"),
        ({"unexpected": (NORM,)}, "tensors-unexpected"),
        ({"refusal": Refusal(stage="model", type="KeyError", message="x")}, "engine-refuses"),
    ],
)
def test_each_kind_of_fault_is_a_proven_error(review, fields, code):
    (found,) = review(Rehearsal(checked=STAGES, **fields))
    assert (found.code, found.origin, found.blocks_launch) == (code, "rehearsal", True)


def test_skipped_tensors_alone_are_no_fault(review):
    assert review(Rehearsal(checked=STAGES, ignored=(NORM,))) == []


def test_without_the_checkpoints_own_code_a_fault_is_a_warning(review):
    (found,) = review(LACKING.model_copy(update={"exact": False}))
    assert found.severity == "warning"


def test_a_guess_from_the_tables_falls_if_the_engine_loads_the_checkpoint(review):
    assert review(PASSED, GUESS) == []
    assert review(Rehearsal(why_not="it crashed"), GUESS) == [GUESS]


def test_a_guess_stands_or_falls_by_what_its_fix_does_in_rehearsal(review):
    worse = LACKING.model_copy(update={"misshapen": {NORM: (7,)}})
    assert review(LACKING, GUESS, after=PASSED) == [GUESS]
    assert [found.code for found in review(LACKING, GUESS, after=worse)] == ["tensors-missing"]


def test_parts_that_the_loader_skips_silently_are_still_reported(review):
    foreign = finding("tensors-foreign", "checkpoint-mismatch", "it has biases")
    assert review(Rehearsal(checked=STAGES, ignored=(NORM,)), foreign) == [foreign]


def test_a_fault_that_another_rule_proves_is_not_repeated(review):
    heads = finding("heads-not-divisible", "parallelism", "9 heads")
    memory = finding("weights-exceed-memory", "memory", "too large")
    assert review(LACKING, heads) == [heads]
    assert len(review(LACKING, memory)) == 2
