"""With a stand-in for the `vllm` package. tests/engines has the same on the real one."""

import sys

import pytest

from load_doctor.tools.launchers.trials.script import ScriptTrial, learn_call
from load_doctor.tools.trial.symptoms import DEGENERATE, Rejected

STAND_IN = """
    from types import SimpleNamespace as Plain

    SamplingParams = dict

    class LLM:
        def __init__(self, model, **keywords):
            self.logprob = {"sound": -0.5, "garbled": -11.0}[model]

        def generate(self, *arguments, **keywords):
            ranked = [None] + [{1: Plain(logprob=self.logprob)}] * 59
            return [Plain(prompt_token_ids=[1] * 60, prompt_logprobs=ranked)]
    """


@pytest.fixture
def script(folder):
    folder.write("vllm.py", STAND_IN)

    def read(code):
        folder.write("run.py", f"import sys\nfrom vllm import LLM\n{code}\n")
        return folder.typed(sys.executable, "run.py", "word")

    return read


def finished(form, folder):
    trial = ScriptTrial(form, folder.path / "log", 60, score=True)
    try:
        return trial.wait(lambda stage: None) and trial.verify()
    finally:
        trial.stop()


def test_the_script_runs_as_it_would_by_itself(script, folder):
    code = 'LLM("sound").generate("x")\nprint(__name__, sys.argv, __file__)'
    assert finished(script(code), folder).seen[0] == "the script ran to its end"
    said = (folder.path / "log").read_text()
    assert said == f"__main__ ['run.py', 'word'] {folder.path}/run.py\n"


@pytest.mark.parametrize(
    "code",
    [
        'LLM("absent")',
        'LLM("sound")\nsys.exit(3)',
        'try:\n    LLM("absent")\nexcept KeyError:\n    pass',
        'if False:\n    LLM("sound")',
    ],
)
def test_it_must_both_load_and_end_well(script, folder, code):
    assert finished(script(code), folder) is False


def test_a_model_that_talks_nonsense_is_rejected(script, folder):
    with pytest.raises(Rejected) as rejected:
        finished(script('LLM("garbled")'), folder).raise_first_failure()
    assert rejected.value.kind == DEGENERATE


def test_arguments_are_learnt_without_loading(script, folder):
    form = script('LLM("absent".upper(), seed=len("abc"))\nopen("ran", "w")')
    assert learn_call(form, 60).argv[3:] == ["--model", "ABSENT", "--seed", "3"]
    assert not (folder.path / "ran").exists()
