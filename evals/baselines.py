"""Baselines: what people do without the doctor. Each gets the failure's log and one launch."""

import os
import re
import shlex
from collections.abc import Iterable
from pathlib import Path

from load_doctor.evals.doctor import Problem, Repair
from load_doctor.knowledge.matching.explain import explain_report
from load_doctor.tools.domain.change import Change, EditArgs, SetEnv
from load_doctor.tools.domain.command import Command
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.engines.abilities import Abilities
from load_doctor.tools.engines.catalog import engine_of
from load_doctor.tools.engines.invocation import Invocation
from load_doctor.tools.logs.read import read_text
from load_doctor.tools.secrets import printable

PROMPT = Path(__file__).with_name("data") / "pasted-log.txt"
PASTED = 6000
"""How many characters from the end of the log are pasted."""
_FLAG = r"--?[a-zA-Z][\w-]*"
_REFUSED = re.compile(
    rf"(?:unrecognized arguments|invalid argument|unknown argument): (.*)"
    rf"|argument \"?({_FLAG})|({_FLAG}) was removed"
)
_ADVISED = re.compile(
    rf"(?i:use|try|pass|add|with|set|setting) [`'\"]?(-{_FLAG})(?:[ =](\d\w*|on|off))?"
)
_VARIABLE = re.compile(r"\b([A-Z][A-Z\d]+_[A-Z\d_]+)=(\w+)")
REACHES_OUT = re.compile(
    r"://|^-(hf|mu|dr)|^--(hf-|.*url|docker|rpc|trust|tools|.*middleware|.*plugin)"
)


def relaunch(problem: Problem) -> Repair:
    return Repair(problem.command)


def error_message(problem: Problem) -> Repair:
    """Remove the flags that the error rejects, and add the flags and variables that it suggests."""
    error = read_text(_log(problem)).error
    text = str(error) if error else ""
    named = " ".join(part for match in _REFUSED.findall(text) for part in match)
    refused = re.findall(rf"(?<!\S){_FLAG}", named)
    advised = [word for match in _ADVISED.findall(text) for word in match if word]
    changes: list[Change] = [SetEnv(name=n, value=value) for n, value in _VARIABLE.findall(text)]
    return _changed(problem, [EditArgs(remove=refused, add=advised), *changes])


def nearest_case(problem: Problem) -> Repair:
    """Apply the first flag or variable fix of the case that best matches the log."""
    findings = explain_report(
        read_text(f"$ {shlex.join(problem.command.argv)}\n{_log(problem)}")
    ).findings
    for fix in findings[0].fixes if findings else []:
        if fix.changes and all(isinstance(c, EditArgs | SetEnv) for c in fix.changes):
            return _changed(problem, fix.changes)
    return _changed(problem, [])


def _changed(problem: Problem, changes: Iterable[Change]) -> Repair:
    command = _call(problem.command).edited(changes).command
    problem.transcript.write_text(f"{shlex.join(command.argv)}\n")
    return Repair(command if command != problem.command else _unchanged(problem))


def _call(command: Command) -> Invocation:
    engine = engine_of(command)
    assert engine, "every case starts an engine"
    return Invocation(engine, Abilities(), command)


def pasted_log(problem: Problem) -> Repair:
    """Give a language model the command and the log, without tools, and launch its flags."""
    argv, start = problem.command.argv, _call(problem.command).start
    program, address = argv[:start], argv[argv.index("--host") :]
    shown = shlex.join(argv[: -len(address)])
    question = PROMPT.read_text().format(command=shown, log=_log(problem)[-PASTED:])
    answer, tokens = _ask(str(problem.model), printable(question))
    problem.transcript.write_text(answer)
    flags = flags_in(answer, program)
    offered = problem.command.model_copy(update={"argv": [*program, *flags, *address]})
    return Repair(offered if flags else _unchanged(problem), tokens=tokens)


def flags_in(answer: str, program: list[str]) -> list[str]:
    """The flags in a reply's command, or none if they would use the network or run other code."""
    joined = answer.replace("\\\n", " ")
    line = re.search(rf"{re.escape(shlex.join(program))} ([^\n`]*)", joined)
    try:
        words = shlex.split(line[1]) if line else []
    except ValueError:
        return []
    return [] if any(REACHES_OUT.search(word.replace("_", "-")) for word in words) else words


def _ask(model: str, question: str) -> tuple[str, int | None]:
    import openai

    client = openai.OpenAI(api_key=os.environ.get("OPENAI_API_KEY", "none"))
    try:
        reply = client.chat.completions.create(
            model=model,
            messages=[{"role": "user", "content": question}],
        )
    except openai.OpenAIError as error:
        raise DoctorError(f"the model did not answer: {error}") from error
    return reply.choices[0].message.content or "", reply.usage.total_tokens if reply.usage else None


def _unchanged(problem: Problem) -> Command | None:
    """With no change to propose, keep a launch that started and give up on any other."""
    return problem.command if problem.started else None


def _log(problem: Problem) -> str:
    return problem.failure_log.read_text(errors="replace") or "(no output)"
