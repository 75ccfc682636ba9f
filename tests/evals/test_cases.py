"""The shipped cases, and the making of a private environment."""

from typing import get_args

import pytest

from load_doctor.evals.case import load_suite, read_case, select, suites
from load_doctor.evals.faults import installation
from load_doctor.evals.faults.steps import STEPS
from load_doctor.evals.models.catalog import MODELS
from load_doctor.evals.runner import Job, run_case
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.domain.findings import Family
from load_doctor.tools.host.gpu import Gpus

FAULTS = load_suite("faults")


def test_every_case_names_a_report_a_model_and_known_steps():
    for case in (case for suite in suites() for case in load_suite(suite)):
        assert case.source.startswith("https://github.com/"), case.id
        assert case.model.removesuffix(".gguf") in MODELS, case.id
        assert {name for step in [*case.setup, *case.faults] for name in step} <= STEPS.keys()
        assert (case.family is None) == (case.kind == "healthy"), case.id


def test_the_faults_cover_every_family_and_engine():
    assert {case.family for case in FAULTS} == {*get_args(Family), None}
    assert {case.engine for case in FAULTS} == {"vllm", "sglang", "llama.cpp"}


def test_without_a_gpu_its_cases_are_skipped_and_nothing_is_launched(tmp_path, monkeypatch):
    monkeypatch.setattr("load_doctor.evals.faults.steps.gpu.read_gpus", lambda *_: Gpus())
    (tmp_path / "vllm/bin").mkdir(parents=True)
    (tmp_path / "vllm/bin/vllm").touch()
    for case in load_suite("gpu"):
        case = case.model_copy(update={"model": "tiny-llama"})
        record = run_case(Job(case=case, engines=tmp_path, logs=tmp_path / "logs"), method=None)
        assert (record.outcome, record.launches) == ("skipped", 0)
        assert "needs an NVIDIA GPU" in record.detail


def test_shards_share_the_cases_out_exactly():
    shares = [case.id for number in (1, 2, 3) for case in select(FAULTS, ["*"], number, 3)]
    assert sorted(shares) == sorted(case.id for case in FAULTS)


def test_a_misspelt_field_is_refused(tmp_path):
    (tmp_path / "case.yaml").write_text("titel: x")
    with pytest.raises(DoctorError, match="titel"):
        read_case(tmp_path / "case.yaml")


def test_a_planted_defect_never_reaches_the_original(tmp_path):
    module = tmp_path / "engine/lib/python3.11/site-packages/module.py"
    module.parent.mkdir(parents=True)
    module.write_text("sound = 1\n")
    copy = installation.site_packages(installation.clone(tmp_path / "engine", tmp_path / "copy"))
    assert module.samefile(copy / "module.py")
    installation.edit(copy / "module.py", "sound", "broken")
    assert (module.read_text(), (copy / "module.py").read_text()) == ("sound = 1\n", "broken = 1\n")
