import json

import pytest

from load_doctor.evals.reports import LabelledReport, figures_of, judge, read_reports, score_file
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.domain.findings import Finding, Fix

FAILURE = LabelledReport(id="a", log="x", families=["memory", "arguments"], fix_any=["max.len"])
SLOW = LabelledReport(id="b", log="x", families=["none"])


def finding(family, *fixes, confidence="likely"):
    made = [Fix(kind="args", safety="safe", summary="Do this:", command=text) for text in fixes]
    return Finding(code="c", family=family, confidence=confidence, cause="", fixes=made)


@pytest.mark.parametrize(
    ("findings", "right"),
    [
        ([finding("arguments", "other", "--MAX-LEN 8")], (True, True)),
        ([finding("memory", "other", "other", "--max-len 8")], (True, False)),
        ([finding("device", "--max-len 8"), finding("memory", "--max-len 8")], (False, False)),
        ([], (False, False)),
    ],
)
def test_only_the_first_finding_and_its_first_two_fixes_count(findings, right):
    outcome = judge(FAILURE, findings)
    assert (outcome.right_family, outcome.right_fix) == right


def test_failures_and_non_failures_have_figures_of_their_own():
    outcomes = [
        judge(FAILURE, [finding("memory", "--max-len 8")]),
        judge(FAILURE, [finding("memory")]),
        judge(FAILURE, [finding("device")]),
        judge(FAILURE, [finding("device", confidence="possible")]),
        judge(SLOW, [finding("device", confidence="possible")]),
        judge(SLOW, [finding("device", confidence="proven")]),
    ]
    figures = figures_of(outcomes)
    assert [(f.count, f.total) for f in figures] == [(2, 4), (1, 4), (1, 4), (1, 2)]
    assert not any(figure.met for figure in figures)


def test_the_diagnosis_sees_what_the_reporter_gave_and_no_label(tmp_path):
    row = {"id": "a", "log": "boom", "engine": "tgi", "families": ["memory"], "cause": "hidden"}
    path = tmp_path / "reports.jsonl"
    path.write_text(json.dumps(row) + "\r\n\r\n", encoding="utf-16")
    seen = []
    for log_only in (False, True):
        score_file(path, lambda text: seen.append(text) or [], log_only=log_only)
    assert seen == ["engine: tgi\n\nboom", "boom"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n", "holds no reports"),
        ("\n{", "line 2: Invalid JSON"),
        ('{"id": "a", "log": "", "families": ["gpu"]}', "line 1: families"),
        ('{"id": "a", "log": "", "families": ["none"], "fix_any": ["("]}', "line 1: fix_any"),
    ],
)
def test_a_bad_file_is_refused_with_its_line(tmp_path, text, message):
    path = tmp_path / "reports.jsonl"
    path.write_text(text)
    with pytest.raises(DoctorError, match=message):
        read_reports(path)
