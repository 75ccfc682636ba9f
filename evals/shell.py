"""The baseline `shell`: the same language model, with a sandboxed shell in place of the doctor."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from pydantic import Field, ValidationError

from load_doctor.agent.investigator.llm.client import Model, ModelError
from load_doctor.agent.investigator.llm.transcript import Message, clipped
from load_doctor.agent.investigator.tools.base import Tool
from load_doctor.agent.model_settings import read_settings
from load_doctor.agent.result import Usage
from load_doctor.evals.baselines import PASTED, REACHES_OUT
from load_doctor.evals.doctor import Problem, Repair
from load_doctor.knowledge.policy.permissions import needs_of
from load_doctor.tools.domain.change import SetEnv
from load_doctor.tools.domain.command import Command
from load_doctor.tools.domain.errors import DoctorError

PROMPT = Path(__file__).with_name("data") / "shell.txt"
_SYSTEM_FOLDERS = ("/usr", "/bin", "/lib", "/lib64", "/etc")


class _Run(Tool):
    """Run a bash command. Say how often it starts the engine."""

    name = "run"
    command: str
    launches: int = Field(default=0, ge=0)


class _Finish(Tool):
    """End with the words of the command that works, and any variables to set or (null) unset."""

    name = "finish"
    argv: list[str] = Field(default=[])
    env: dict[str, str | None] = Field(default={})


def with_shell(problem: Problem) -> Repair:
    settings = read_settings(problem.model)
    if settings is None or not shutil.which("bwrap"):
        raise DoctorError("the method shell needs --model, and bubblewrap for its sandbox")
    model, launches = Model(settings, problem.command, Usage(model=settings.name)), 0
    log = problem.failure_log.read_text(errors="replace")[-PASTED:]
    told = f"{problem.command.shell()}\n\nThe end of its log:\n{log}"
    told += "\nThe weights are random, so the text need not make sense." * problem.untrained
    told += f"\nThis request must succeed: {problem.request}" * bool(problem.request)
    messages = [Message(role="user", text=told)]
    for _ in range(settings.max_steps):
        try:
            messages.append(reply := model.ask(PROMPT.read_text(), messages, [_Run, _Finish]))
        except ModelError as error:
            raise DoctorError(f"the model {error}") from error
        for call in reply.calls:
            try:
                if call.tool == _Finish.name:
                    final = _final(problem, _Finish.model_validate(call.arguments))
                    claimed = "fixed" if final else "not-fixed"
                    return Repair(final, claimed, launches=launches, tokens=model.usage.tokens)
                run = _Run.model_validate(call.arguments)
                output, launches = _sandboxed(problem, run.command), launches + run.launches
            except (ValidationError, DoctorError) as error:
                output = str(error)
            with problem.transcript.open("a") as transcript:
                transcript.write(f"{call.action}\n{output}\n")
            messages.append(Message(role="tool", text=clipped(output, PASTED), answers=call.id))
    return Repair(None, "not-fixed", launches=launches, tokens=model.usage.tokens)


def _final(problem: Problem, said: _Finish) -> Command | None:
    """The judge launches it outside the sandbox, so it may only be the engine with other flags."""
    if not said.argv:
        return None
    given = problem.command
    added = [word for word in said.argv if word not in given.argv]
    variables = [SetEnv(name=name, value=value) for name, value in said.env.items()]
    if (
        said.argv[0] != Path(given.argv[0]).name
        or needs_of(variables)
        or any(REACHES_OUT.search(word.replace("_", "-")) for word in added)
    ):
        raise DoctorError("give the engine's own command, with no network and no code to load")
    address = given.argv[given.argv.index("--host") :]
    argv = said.argv if said.argv[-len(address) :] == address else [*said.argv, *address]
    return Command(argv=argv, env=given.env | said.env, cwd=given.cwd)


def _sandboxed(problem: Problem, line: str) -> str:
    """It may write the case's folder, and read the system, the engine and the case's cache."""
    command = problem.command
    engine_bin = command.environ()["PATH"].partition(os.pathsep)[0]
    seen = [*_SYSTEM_FOLDERS, Path(engine_bin).parent, sys.prefix, sys.base_prefix]
    seen += filter(None, [command.env.get("HF_HUB_CACHE")])
    search = os.pathsep.join([str(Path(sys.executable).parent), engine_bin, os.defpath])
    words = ["bwrap", "--unshare-all", "--die-with-parent", "--dev", "/dev", "--proc", "/proc"]
    words += ["--tmpfs", "/tmp", *(w for p in seen for w in ("--ro-bind-try", str(p), str(p)))]
    words += ["--bind", command.cwd, command.cwd, "--chdir", command.cwd]
    done = subprocess.run(
        [*words, "timeout", "-k", "5", "120", "bash", "-c", line],
        env={name: value for name, value in command.env.items() if value} | {"PATH": search},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    return f"{done.stdout.decode(errors='replace')}\n[exit {done.returncode}]"
