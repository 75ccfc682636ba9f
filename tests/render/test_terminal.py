"""What a person sees. After a deliberate change, run pytest with --snapshot-update."""

import io

from rich.console import Console

from load_doctor.agent.result import Attempt, ErrorLine, Result
from load_doctor.render import terminal
from load_doctor.tools.domain.findings import Finding
from tests.support.patients import Patient


def shown(result):
    console = Console(file=io.StringIO(), width=80, markup=False, highlight=False)
    terminal.show(console, terminal.result_parts(result))
    return console.file.getvalue()


def test_a_check_with_faults_in_flags_config_and_tensors(model, snapshot):
    model.edit_config(vocab_size=32000)
    model.rename(lambda name: f"module.{name}")
    assert shown(Patient(model, "--context-length 4096").check()) == snapshot


def test_a_repair_that_took_two_launches(snapshot):
    attempts = [
        Attempt(changes=[], outcome="failed", seconds=31, detail="RuntimeError: no room"),
        Attempt(changes=["Be eager"], outcome="verified", seconds=44, detail="ready in 41 s"),
    ]
    command, env = ["vllm", "serve", "./my model"], {"A": "b c", "GONE": None}
    result = Result(status="fixed", run="20260101-1", attempts=attempts, command=command, env=env)
    assert shown(result) == snapshot


def test_a_check_does_not_tell_you_to_run_a_script_that_is_still_broken():
    result = Result(status="will-fail", edits="--- serve.sh\n-a\n+b", command=["./serve.sh"])
    output = shown(result)
    assert output.index("Apply the diff above") < output.index("./serve.sh")
    assert "Apply the diff" not in shown(result.model_copy(update={"status": "fixed"}))


def test_markup_and_escapes_in_a_log_stay_text():
    text = "[bold red]x[/] \x1b]0;title\x07 :smile:"
    finding = Finding(code="c", family="memory", confidence="likely", cause=text, evidence=[text])
    output = shown(Result(status="explained", error=ErrorLine(message=text), findings=[finding]))
    assert output.count("[bold red]x[/]") == 3
    assert "\x1b" not in output
