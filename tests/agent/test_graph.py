"""The graph's turns, with a stand-in for the engine. Real repairs are in tests/engines."""

import json

import pytest

from load_doctor.agent import api, driver
from load_doctor.agent.frontend import Frontend
from load_doctor.agent.runs.record import find_run
from load_doctor.agent.state import Options
from load_doctor.knowledge.matching import explain
from load_doctor.knowledge.operators.options import edit_args
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.domain.findings import Finding
from tests.support.patients import Yes, fingerprint


@pytest.fixture(autouse=True)
def no_recall(monkeypatch):
    monkeypatch.setattr("load_doctor.knowledge.recall.api.recall", lambda *_, **__: [])


def suggest(monkeypatch, *flags):
    fixes = [edit_args(f"Add {flag}", add=[flag]) for flag in flags]
    found = Finding(code="jam", family="device", confidence="likely", cause="jam", fixes=fixes)
    answer = explain.Explanation(status="explained", findings=[found])
    monkeypatch.setattr(explain, "explain_report", lambda report: answer)


def outcomes(result):
    return [attempt.outcome for attempt in result.attempts]


def test_a_sound_launch_is_healthy_and_keeps_the_users_address(stand_in):
    command = stand_in("sound")
    result = api.fix(command)
    assert (result.status, outcomes(result), result.command) == (
        "healthy",
        ["verified"],
        command.argv,
    )
    assert f"--port {command.argv[-1]}" not in find_run(result.run).log(1).read_text()


def test_proven_faults_take_one_approval_and_one_launch(stand_in, model):
    model.rename(lambda name: f"module.{name}")
    model.edit_config(vocab_size=7)
    before, yes = fingerprint(model.path), Yes()
    result = api.fix(stand_in("sound", "--max-model-len", "9999"), frontend=yes)
    assert (result.status, outcomes(result)) == ("fixed", ["verified"])
    (proposal,) = yes.proposals
    assert len(proposal.findings) == 3
    assert result.command[2] in proposal.notes[0]
    assert result.command[-2:] == ["--served-model-name", str(model.path)]
    assert fingerprint(model.path) == before


def test_without_approval_nothing_is_written_or_launched(stand_in, model, doctor_home):
    model.edit_config(vocab_size=7)
    result = api.fix(stand_in("sound"))
    assert (result.status, result.attempts) == ("not-fixed", [])
    assert '+  "vocab_size": 1000' in result.diff
    assert not (doctor_home / "overlays").exists()


def test_no_launch_is_spent_on_lost_weights(stand_in, model):
    model.truncate("model.safetensors")
    result = api.fix(stand_in("sound", "--max-model-len", "9999"), frontend=Yes())
    assert (result.status, result.attempts, result.command) == ("not-fixed", [], [])
    assert result.findings[0].code == "weights-truncated"


def test_a_guess_that_brings_the_same_error_is_taken_back(stand_in, monkeypatch):
    suggest(monkeypatch, "--useless", "--enforce-eager")
    result = api.fix(stand_in("fail-until-eager"), frontend=Yes())
    assert outcomes(result) == ["failed", "same-error", "verified"]
    assert result.command[-1] == "--enforce-eager"
    assert "--useless" not in result.command
    assert "frobnicator" in result.error.message


def test_a_risky_guess_that_is_not_allowed_leaves_the_others_to_try(stand_in, monkeypatch):
    class SafeOnly(Frontend):
        def approve(self, proposal):
            return not proposal.needs

    def finding(code, flag):
        fixes = [edit_args(f"Add {flag}", add=[flag])]
        return Finding(code=code, family="device", confidence="likely", cause=code, fixes=fixes)

    found = [finding("code", "--trust-remote-code"), finding("jam", "--enforce-eager")]
    answer = explain.Explanation(status="explained", findings=found)
    monkeypatch.setattr(explain, "explain_report", lambda report: answer)
    result = api.fix(stand_in("fail-until-eager"), frontend=SafeOnly())
    assert outcomes(result) == ["failed", "verified"]
    assert "--trust-remote-code" not in result.command
    assert "--allow remote-code" in result.notes[0]


def test_no_guess_touches_what_is_kept(stand_in, monkeypatch):
    suggest(monkeypatch, "--max-model-len=64")
    result = api.fix(stand_in("fail"), Options(keep=["context"]), Yes())
    assert outcomes(result) == ["failed"]


def test_a_verified_repair_is_tried_first_the_next_time(stand_in, monkeypatch):
    suggest(monkeypatch, "--useless", "--enforce-eager")
    api.fix(stand_in("fail-until-eager"), frontend=Yes())
    assert outcomes(api.fix(stand_in("fail-until-eager"), frontend=Yes())) == ["failed", "verified"]


def test_it_stops_at_the_limit_and_rolls_back(stand_in, model, monkeypatch, doctor_home):
    suggest(monkeypatch, "--a", "--b", "--c")
    model.edit_config(vocab_size=7)
    result = api.fix(stand_in("fail"), Options(max_attempts=2), Yes())
    assert (result.status, outcomes(result)) == ("not-fixed", ["failed", "same-error"])
    assert list((doctor_home / "overlays").iterdir()) == []


@pytest.mark.parametrize(
    ("mode", "code"),
    [
        ("nonsense", "output-degenerate"),
        ("forgetful", "output-degenerate"),
        ("skips", "weights-skipped"),
        ("garbles", "text-garbled"),
    ],
)
def test_an_engine_that_merely_starts_is_not_healthy(stand_in, mode, code):
    result = api.fix(stand_in(mode), frontend=Yes())
    assert (result.status, outcomes(result)) == ("not-fixed", ["unverified"])
    assert code in [finding.code for finding in result.findings]


def test_nonsense_after_tying_means_a_lost_matrix(stand_in, model):
    model.rename(lambda name: None if "lm_head" in name else name)
    result = api.fix(stand_in("nonsense"), frontend=Yes())
    assert (result.status, outcomes(result)) == ("not-fixed", ["unverified"])
    assert result.findings[0].code == "output-matrix-missing"
    assert [fix.safety for fix in result.findings[0].fixes] == ["manual"]


def test_untrained_skips_that_one_step_and_says_so(stand_in):
    result = api.fix(stand_in("nonsense"), Options(untrained=True))
    assert result.status == "healthy"
    assert "--untrained" in result.notes[0]


def test_even_untrained_weights_must_give_numbers(stand_in):
    result = api.fix(stand_in("nan"), Options(untrained=True))
    assert (result.status, outcomes(result)) == ("not-fixed", ["unverified"])
    assert "NaN" in result.attempts[0].detail


@pytest.mark.parametrize(("kind", "status"), [("string", "healthy"), ("integer", "not-fixed")])
def test_the_reply_to_the_users_request_must_obey_its_schema(stand_in, kind, status):
    request = {"prompt": "Age?", "guided_json": {"properties": {"age": {"type": kind}}}}
    assert api.fix(stand_in("sound"), Options(request=request)).status == status


def test_a_load_that_moves_outlasts_the_time_limit_and_one_that_repeats_does_not(stand_in):
    assert api.fix(stand_in("slow"), Options(timeout=3)).status == "healthy"
    assert outcomes(api.fix(stand_in("hang"), Options(timeout=1))) == ["timed-out"]


class Interrupting(Frontend):
    def approve(self, proposal):
        raise KeyboardInterrupt


def test_a_run_resumes_and_stores_no_secret(stand_in, model, doctor_home):
    model.edit_config(vocab_size=7)
    command = stand_in("sound", "--api-key", "opensesame", "--max-model-len", "9999")
    with pytest.raises(KeyboardInterrupt):
        api.fix(command, frontend=Interrupting())
    name = find_run(None).name
    with pytest.raises(DoctorError, match="give its command again"):
        driver.resume(name, None, Yes())
    result, state = driver.resume(name, command, Yes())
    assert (result.status, result.run) == ("fixed", name)
    assert "opensesame" in state.final.argv
    assert "opensesame" not in result.model_dump_json()
    assert not any(b"opensesame" in p.read_bytes() for p in doctor_home.rglob("*") if p.is_file())


def test_a_record_from_a_newer_doctor_is_refused_and_left_alone(stand_in):
    run = find_run(api.fix(stand_in("sound")).run)
    path = run.folder / "run.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"format": 99}))
    with pytest.raises(DoctorError, match="newer"):
        run.undo()


def test_an_engine_that_closes_kept_connections_is_healthy(stand_in):
    assert api.fix(stand_in("hangs-up")).status == "healthy"
