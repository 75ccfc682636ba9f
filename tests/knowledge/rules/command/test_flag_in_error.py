import pytest

from load_doctor.knowledge.rules.command import flag_in_error
from load_doctor.tools.domain.change import SetEnv
from load_doctor.tools.domain.report import Frame, Report, RootError
from load_doctor.tools.inspector import Inspector
from tests.support.patients import Patient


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
        ("-O3 -cc {}", 'error while handling argument "-cc"', ["Drop -cc"]),
        ("--enable-sleep-mode", "This platform cannot sleep", ["Drop --enable-sleep-mode"]),
        ("--enable-sleep-mode", "no such file: /models/sleep/x", None),
        ("--max-model-len 64", "the model has no max", None),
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


@pytest.mark.parametrize(
    ("name", "value", "message", "frame", "suspected"),
    [
        ("VLLM_CPU_KVCACHE_SPACE", "4G", "VLLM_CPU_KVCACHE_SPACE must be whole", "x.py", True),
        ("VLLM_CPU_KVCACHE_SPACE", "4G", "invalid literal for int(): '4G'", "vllm/envs.py", True),
        ("VLLM_CPU_KVCACHE_SPACE", "4G", "invalid literal for int(): '4G'", "vllm/x.py", False),
        ("VLLM_API_KEY", "k", "VLLM_API_KEY is too short", "x.py", False),
        ("CUDA_VISIBLE_DEVICES", "9", "CUDA_VISIBLE_DEVICES names no GPU", "x.py", False),
    ],
)
def test_only_a_variable_that_tunes_the_engine_is_unset(
    model, name, value, message, frame, suspected
):
    command = Patient(model).command.model_copy(update={"env": {name: value}})
    report = Report(error=RootError(message=message, frames=[Frame(path=frame)]))
    found = list(flag_in_error.check(Inspector(command).facts((), report)))
    if suspected and value == "4G":
        assert found[0].fixes[0].changes == [SetEnv(name=name, value="4")]
    changes = [finding.fixes[-1].changes for finding in found]
    assert changes == [[SetEnv(name=name, value=None)]] * suspected
