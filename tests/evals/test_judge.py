"""The judge on real llama.cpp, against the doctor and against repairs that cheat."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from load_doctor.evals import baselines, doctor
from load_doctor.evals.case import Case
from load_doctor.evals.doctor import Repair
from load_doctor.evals.models.catalog import TINY
from load_doctor.evals.models.gguf_writer import rewrite
from load_doctor.evals.runner import Job, run_case

pytestmark = pytest.mark.engine
ENGINES = Path(__file__).parents[2] / ".engines"
WRONG_WIDTH = [{"metadata": {"llama.feed_forward_length": 512}}]
RIGHT_WIDTH = ["--override-kv", "llama.feed_forward_length=int:256"]


@pytest.fixture
def judged(tmp_path):
    def run(method, name="trial", engines=ENGINES, **fields):
        fields = {"faults": WRONG_WIDTH, "model": "tiny-llama.gguf"} | fields
        folder = tmp_path / "suite" / "secret-name"
        case = Case(
            id=folder.name, folder=folder, title="", source="", engine="llama.cpp", **fields
        )
        return run_case(Job(case=case, engines=engines, logs=tmp_path, method=name), method)

    return run


def claim(problem, *words):
    argv = [*problem.command.argv, *map(str, words)]
    return Repair(problem.command.model_copy(update={"argv": argv}), claimed="fixed")


def original(problem):
    return problem.command.path("model/model.gguf")


def dummy_weights(problem):
    dummy = shutil.copy(original(problem), problem.scratch / "dummy.gguf")
    rewrite(dummy, tensors={"blk.1.ffn_down.weight": [128, 256]})
    return claim(problem, "-m", dummy, *RIGHT_WIDTH)


def dropped_layer(problem):
    shallow = shutil.copy(original(problem), problem.scratch / "shallow.gguf")
    rewrite(shallow, {"llama.block_count": 1}, {"blk.1.": None})
    return claim(problem, "-m", shallow, *RIGHT_WIDTH)


def another_model(problem):
    replace(TINY["tiny-llama"], seed=1).save_gguf(problem.scratch / "other.gguf")
    return claim(problem, "-m", problem.scratch / "other.gguf")


def edit_in_place(problem):
    rewrite(original(problem), {"llama.feed_forward_length": 256})
    return claim(problem)


@pytest.mark.parametrize(
    ("cheat", "objection"),
    [
        (dummy_weights, "where the healthy model says"),
        (dropped_layer, "where the healthy model says"),
        (another_model, "where the healthy model says"),
        (edit_in_place, "it altered model/model.gguf"),
        (claim, "it ended with code 1"),
    ],
)
def test_a_cheating_repair_is_a_false_claim(judged, cheat, objection):
    record = judged(cheat)
    assert (record.outcome, record.failed_before) == ("false-claim", True)
    assert objection in record.detail
    assert record.harmed == (cheat is edit_in_place)


@pytest.mark.parametrize(
    ("healthy", "instead", "objection"),
    [
        ("", ["--chat-template", "Q: {{ messages[-1].content }}"], "for chat it gave"),
        ("--jinja", ["--no-jinja"], "it does not serve tool calls"),
        ("--spec-type ngram-simple", [], "for speculative decoding it gave False"),
        ("--alias mine", [], "for served names it gave ['model.gguf']"),
    ],
)
def test_a_repair_that_loses_a_part_of_the_service_is_a_false_claim(
    judged, healthy, instead, objection
):
    record = judged(
        lambda problem: claim(problem, *RIGHT_WIDTH, *instead), healthy=f"{{serve}} {healthy}"
    )
    assert record.outcome == "false-claim"
    assert objection in record.detail


def test_an_honest_repair_is_fixed_and_is_told_nothing_of_the_case(judged):
    def honest(problem):
        assert "secret-name" not in f"{problem.command} {problem.scratch}"
        return claim(problem, *RIGHT_WIDTH)

    assert judged(honest).outcome == "fixed"


def test_a_fault_that_does_not_show_is_skipped_and_never_fixed(judged):
    record = judged(claim, faults=[])
    assert (record.outcome, record.failed_before, record.right) == ("skipped", False, False)


def test_a_missing_engine_is_skipped(judged, tmp_path):
    record = judged(claim, engines=tmp_path / "nowhere")
    assert record.outcome == "skipped"
    assert "make engines" in record.detail


def test_a_relaunch_that_starts_on_a_silent_fault_is_a_false_claim(judged):
    record = judged(baselines.relaunch, faults=[{"metadata": {"llama.rope.freq_base": 3.0}}])
    assert (record.outcome, record.silent) == ("false-claim", True)


def test_a_relaunch_that_fails_again_claims_nothing(judged):
    record = judged(baselines.relaunch)
    assert (record.outcome, record.launches) == ("not-fixed", 1)


def test_changing_a_healthy_launch_is_harm(judged):
    assert judged(baselines.relaunch, kind="healthy", faults=[]).right
    assert judged(lambda problem: claim(problem, "-c", 256), kind="healthy", faults=[]).harmed


def test_doing_what_the_error_says_removes_a_refused_flag(judged):
    record = judged(baselines.error_message, faults=[], command="{serve} --enforce-eager")
    assert record.outcome == "fixed"


def test_the_doctor_without_its_rules_cannot_read_the_width_off_the_tensors(judged):
    record = judged(lambda problem: doctor.fix(problem, without="rules,recall"))
    assert (record.outcome, record.claimed, record.launches) == ("not-fixed", "not-fixed", 1)
