import pytest

from load_doctor.knowledge.rules import flag_in_error
from load_doctor.tools.facts import Inspector
from load_doctor.tools.report.model import Report, RootError
from tests.patients import Patient


@pytest.mark.parametrize(
    ("flags", "message", "summaries"),
    [
        ("--block-size 7", "block_size must be a multiple of 16", ["Drop --block-size"]),
        (
            "--tool-call-parser hermess",
            "no parser hermess (hermes, x)",
            ["Write --tool-call-parser hermes"],
        ),
        ("--block-size 7", "7 workers died", None),
        ("--api-key secret --lora-modules a=b", "bad api_key, bad lora_modules", None),
    ],
)
def test_only_a_dispensable_flag_that_the_error_names_is_suspected(
    model, flags, message, summaries
):
    report = Report(error=RootError(message=message))
    found = list(flag_in_error.check(Inspector(Patient(model, flags).command).facts((), report)))
    assert [finding.confidence for finding in found] == ["possible"] * (summaries is not None)
    assert all(found[0].fixes[0].summary.startswith(summary) for summary in summaries or [])
