from load_doctor.agent.merge import merge, rank, with_log
from load_doctor.agent.result import ErrorLine, Result
from load_doctor.tools.domain.findings import Finding


def found(code, confidence="likely", family="arguments", **fields):
    return Finding(code=code, family=family, confidence=confidence, cause=code, **fields)


def test_the_strongest_evidence_leads_whatever_its_origin():
    best_first = [
        found("proof", "proven"),
        found("learned", origin="recall"),
        found("idea", "possible", origin="model"),
        found("resemblance", "possible", origin="case"),
        found("caution", "proven", severity="warning"),
    ]
    assert rank(reversed(best_first)) == best_first
    assert rank(best_first, lead=[best_first[3]])[0] == best_first[3]


def test_a_code_is_reported_once():
    proof = found("same", "proven")
    assert merge([proof], [found("same", origin="case")]) == [proof]


def test_a_proof_replaces_the_logs_finding_of_its_family_and_no_other():
    proof, memory = found("proof", "proven"), found("memory", family="memory")
    warning = found("warning", family="memory", severity="warning")
    error = ErrorLine(type="ValueError", message="no")
    combined = with_log(
        Result(status="will-fail", findings=[proof, warning]),
        Result(status="explained", error=error, findings=[found("guess"), memory]),
    )
    assert (combined.findings, combined.error) == ([proof, memory, warning], error)


def test_a_check_that_finds_nothing_does_not_overrule_a_failed_launch():
    explained = Result(status="explained", findings=[found("guess")])
    assert with_log(Result(status="ok"), explained) == explained
    assert with_log(Result(status="ok"), None).status == "unknown"
