"""How `fix` uses rehearsals. The engine is a stand-in, and the rehearsals are scripted."""

import pytest

from load_doctor.agent import api, rehearsing
from load_doctor.knowledge.matching import explain
from load_doctor.knowledge.operators.options import edit_args
from load_doctor.tools.domain.findings import Finding
from load_doctor.tools.domain.rehearsal import STAGES, Refusal, Rehearsal
from load_doctor.tools.rehearsal import cache, rehearser
from tests.support.patients import Yes

PASSED = Rehearsal(checked=STAGES)


def refused(message):
    refusal = Refusal(stage="config", type="ValueError", message=message)
    return Rehearsal(checked=STAGES[:2], refusal=refusal)


@pytest.fixture
def script(monkeypatch, doctor_home):
    """Takes a function from the engine's arguments to the rehearsal's result."""
    monkeypatch.setattr("load_doctor.knowledge.recall.api.recall", lambda *_, **__: [])
    monkeypatch.setattr(cache, "_folder", lambda launch: doctor_home / "rehearsals")
    monkeypatch.setattr(rehearser, "_obstacle", lambda launch: "")
    monkeypatch.setattr(rehearser.Rehearser, "_worker_for", lambda self, launch: None)

    def use(result):
        monkeypatch.setattr(
            rehearser.python_engine, "rehearse", lambda _, launch: (result(launch.arguments), [])
        )

    return use


def outcomes(result):
    return [attempt.outcome for attempt in result.attempts]


def test_an_engine_that_answers_well_without_a_tensor_is_not_healthy(stand_in, script):
    script(lambda _: Rehearsal(checked=STAGES, missing={"model.layers.2.mlp.gate.weight": (4, 8)}))
    result = api.fix(stand_in("sound"), frontend=Yes())
    assert (result.status, outcomes(result)) == ("not-fixed", ["unverified"])
    assert (result.findings[0].code, result.findings[0].origin) == ("tensors-missing", "rehearsal")


@pytest.mark.parametrize("result", [PASSED, Rehearsal(why_not="it crashed"), refused("wrongly")])
def test_a_sound_launch_stays_healthy_whatever_became_of_the_rehearsal(stand_in, script, result):
    script(lambda _: result)
    command = stand_in("sound")
    assert api.fix(command).status == "healthy"
    assert api.check(command).status != "will-fail"


def test_guesses_are_tried_in_rehearsal_and_only_the_cure_is_launched(
    stand_in, script, model, monkeypatch
):
    def engine(arguments):
        if "--first" not in arguments:
            return refused("the first fault")
        return PASSED if "--second" in arguments else refused("the second fault")

    def known_cases(report):
        cure = "--first" if "first" in report.error.message else "--second"
        fixes = [edit_args(f"Add {flag}", add=[flag]) for flag in ("--useless", cure)]
        case = Finding(code=cure, family="arguments", confidence="likely", cause=cure, fixes=fixes)
        return explain.Explanation(status="explained", findings=[case])

    script(engine)
    monkeypatch.setattr(explain, "explain_report", known_cases)
    # A fault that the rules prove makes `fix` rehearse before its first launch.
    result = api.fix(stand_in("sound", "--max-model-len", "9999"), frontend=Yes())
    assert (result.status, outcomes(result)) == ("fixed", ["verified"])
    assert {"--first", "--second"} <= set(result.command)
    assert "--useless" not in result.command


def test_a_refusal_with_no_cure_costs_no_launch(stand_in, script):
    script(lambda _: refused("zebras are not supported"))
    result = api.fix(stand_in("sound", "--max-model-len", "9999"), frontend=Yes())
    assert (result.status, result.attempts) == ("not-fixed", [])
    assert any("zebras" in finding.cause for finding in result.findings)


@pytest.mark.parametrize(("limit", "launches"), [(1 << 30, 1), (1, 0)])
def test_only_a_small_model_with_a_plain_repair_is_launched_beside_its_rehearsal(
    stand_in, script, model, monkeypatch, limit, launches
):
    monkeypatch.setattr(rehearsing, "QUICK_BYTES", limit)
    model.save({f"_orig_mod.{name}": tensor for name, tensor in model.tensors().items()})
    script(lambda _: Rehearsal(checked=STAGES, missing={"model.layers.2.mlp.gate.weight": (4, 8)}))
    result = api.fix(stand_in("sound"), frontend=Yes())
    assert (result.status, len(result.attempts)) == ("not-fixed", launches)
