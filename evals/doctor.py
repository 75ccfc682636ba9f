"""Runs the doctor as a user would: in its own process, with a fresh home and only the command."""

import json
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import ValidationError

from load_doctor.agent.result import Result
from load_doctor.evals.judge import Request
from load_doctor.tools.domain.command import Command
from load_doctor.tools.domain.errors import DoctorError

_MAIN = "from load_doctor.cli.app import main; main()"


@dataclass(frozen=True)
class Problem:
    """The input of a repair method."""

    command: Command
    scratch: Path
    failure_log: Path
    transcript: Path
    """The file that the method logs its actions to."""
    started: bool = False
    """Whether the engine came up."""
    request: Request = None
    untrained: bool = False
    allow: tuple[str, ...] = ()
    model: str | None = None


@dataclass(frozen=True)
class Repair:
    command: Command | None = None
    """None if the method proposes no command."""
    claimed: str | None = None
    """The reported status. None for baselines, which count any start as a success."""
    findings: list[str] = field(default_factory=list)
    launches: int = 0
    tokens: int | None = None
    trouble: str = ""


def check(problem: Problem) -> tuple[str, list[str]]:
    """The status of `doctor check`, and the codes of its proven findings."""
    result = _run(problem, ["check"])
    if result is None:
        return "crashed", []
    return result.status, [f.code for f in result.findings if f.confidence == "proven"]


def fix(problem: Problem, without: str = "") -> Repair:
    words = ["fix", "--yes", *["--untrained"] * problem.untrained]
    words += ["--allow", ",".join(problem.allow)] if problem.allow else []
    if problem.request:
        (problem.scratch / "request.json").write_text(json.dumps(problem.request))
        words += ["--request", str(problem.scratch / "request.json")]
    result = _run(problem, words, without)
    if result is None:
        return Repair(trouble="the doctor printed no result")
    # An unreachable model server is no result for the model, so skip the case for a later run.
    unheard = result.exit_code and not (result.usage and result.usage.steps)
    for note in result.notes if unheard and problem.model else ():
        if note.startswith(f"The model {problem.model} "):
            raise DoctorError(note)
    final = Command(
        argv=result.command, env=problem.command.env | result.env, cwd=problem.command.cwd
    )
    return Repair(
        command=final if result.exit_code == 0 else None,
        claimed=result.status,
        findings=[finding.code for finding in result.findings if finding.severity == "error"],
        launches=len(result.attempts),
        tokens=result.usage.tokens if result.usage else 0,
    )


def _run(problem: Problem, words: list[str], without: str = "") -> Result | None:
    own = {
        "DOCTOR_HOME": str(problem.scratch / f"home-{words[0]}"),
        "DOCTOR_MODEL": problem.model,
        "DOCTOR_WITHOUT": without or None,
        "DOCTOR_CHROMA_URL": None,
    }
    command = Command(
        argv=[sys.executable, "-P", "-c", _MAIN, *words, "--json", "--", *problem.command.argv],
        env=problem.command.env | own,
    )
    with (
        problem.transcript.open("a") as transcript,
        subprocess.Popen(
            command.argv,
            cwd=problem.command.cwd,
            env=command.environ(),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=transcript,
            text=True,
        ) as process,
    ):
        try:
            printed = process.communicate()[0]
        finally:
            process.terminate()
        transcript.write(printed)
    try:
        return Result.model_validate_json(printed)
    except ValidationError:
        return None
