"""Runs one method on one case: reproduce the failure, run the method, judge its command."""

import hashlib
import json
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path

from pydantic import BaseModel

from load_doctor.evals import doctor, judge, questions
from load_doctor.evals.case import Case
from load_doctor.evals.doctor import Problem, Repair
from load_doctor.evals.engines import RECIPES
from load_doctor.evals.judge import Observation
from load_doctor.evals.models.catalog import VERSION
from load_doctor.evals.results import DOCTOR, Record
from load_doctor.evals.scene import installation_of, staged
from load_doctor.tools import home
from load_doctor.tools.domain.command import Command
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.host.gpu import read_gpus

Method = Callable[[Problem], Repair]
Progress = Callable[[str], None]


class Job(BaseModel, frozen=True):
    case: Case
    engines: Path
    logs: Path
    """This case's own folder of logs."""
    method: str = DOCTOR
    model: str | None = None


def run_case(job: Job, method: Method, progress: Progress = lambda stage: None) -> Record:
    record = Record.of(job.case, job.method, job.model)
    job.logs.mkdir(parents=True, exist_ok=True)
    try:
        _judge(job, method, record, progress)
    except DoctorError as error:
        record.outcome, record.detail = "skipped", str(error)
    return record


def _judge(job: Job, method: Method, record: Record, progress: Progress) -> None:
    case, is_control = job.case, job.case.kind == "healthy"
    healthy = healthy_answers(job, progress)
    progress("building the fault")
    with staged(case, job.engines) as (scene, command):
        originals = judge.fingerprints(scene.work)
        problem = Problem(
            command=command,
            scratch=scene.work.parent,
            failure_log=job.logs / "before.log",
            transcript=job.logs / f"{job.method}.log",
            request=case.request,
            untrained=case.untrained,
            allow=tuple(kind for kind in case.allow if kind == "loss" or scene.owns_installation),
            model=job.model,
        )
        problem.transcript.unlink(missing_ok=True)
        if (gpus := read_gpus(None)).installed:
            home.write_text(job.logs / "gpus.json", json.dumps(asdict(gpus), indent=1))
        if job.method == DOCTOR:
            record.predicted, record.proved = doctor.check(problem)
        progress("launching it as it is")
        before = _first_launch(job, problem)
        record.failure = judge.objection(before, healthy)
        record.failed_before = bool(record.failure)
        record.silent = record.failed_before and not before.problem
        if record.failed_before == is_control:
            raise DoctorError(f"the control failed: {record.failure}" if is_control else _NO_FAULT)

        progress(job.method)
        began = time.monotonic()
        repair = method(replace(problem, started=before.started))
        record.seconds = round(time.monotonic() - began, 1)
        record.claimed, record.findings = repair.claimed, repair.findings
        record.launches, record.tokens = repair.launches, repair.tokens

        altered = judge.altered(originals, scene.work, case.damaged)
        untouched = repair.command == command and repair.claimed in (None, "healthy")
        record.harmed = bool(altered) or (is_control and not untouched)
        record.outcome = "not-fixed"
        record.detail = f"it altered {', '.join(altered)}" if altered else repair.trouble
        if repair.command is None or (is_control and not record.harmed):
            return
        progress("launching the final command")
        after = _observe(case, repair.command, job.logs / f"{job.method}-after.log")
        record.detail = record.detail or judge.objection(after, healthy)
        if repair.claimed is None:
            record.launches, record.seconds = 1, round(record.seconds + after.seconds, 1)
        if record.detail and (repair.claimed or after.started):
            record.outcome = "false-claim"
        elif not record.detail and not is_control:
            record.outcome = "fixed"


_NO_FAULT = "the fault did not show: the launch gave the healthy answers"


def _observe(case: Case, command: Command, log: Path) -> Observation:
    return judge.observe(command, log, case.request, questions.parts_of(case.healthy))


def _first_launch(job: Job, problem: Problem) -> Observation:
    """Reproduce the failure. The doctor always relaunches, and other methods reuse its result."""
    note = job.logs / f"before-{_digest(job, job.case.model_dump_json())}.json"
    if job.method != DOCTOR and problem.failure_log.exists():
        with suppress(OSError, ValueError):
            return Observation.model_validate_json(note.read_bytes())
    seen = _observe(job.case, problem.command, problem.failure_log)
    home.write_text(note, seen.model_dump_json())
    return seen


def healthy_answers(job: Job, progress: Progress) -> Observation:
    """The healthy launch's answers. Cached, since many cases share the same healthy launch."""
    case = job.case
    recipe = case.model_dump_json(include={"engine", "model", "setup", "healthy", "request"})
    note = home.cache() / "healthy-answers" / f"{_digest(job, recipe)}.json"
    with suppress(OSError, ValueError):
        return Observation.model_validate_json(note.read_bytes())
    progress("asking the healthy model")
    with staged(case, job.engines, healthy=True) as (_, command):
        seen = _observe(case, command, job.logs / "healthy.log")
    if seen.problem or not all(seen.answers) or not (seen.answers or seen.service):
        raise DoctorError(f"the healthy launch failed: {seen.problem or 'an answer was empty'}")
    home.write_text(note, seen.model_dump_json())
    return seen


def _digest(job: Job, recipe: str) -> str:
    folders = (job.case.folder, *job.case.folder.parents[:2])
    paths = sorted(path for folder in folders for path in folder.glob("*.py"))
    # Only a step can use a script, so launches without any share their answers.
    has_steps = any(json.loads(recipe).get(steps) for steps in ("setup", "faults"))
    scripts = [path.read_bytes() for path in paths] if has_steps else []
    engine = installation_of(job.case, job.engines)
    parts = (
        recipe,
        scripts,
        engine,
        RECIPES[job.case.engine],
        VERSION,
        judge.PROMPTS,
        judge.TOKENS,
        questions.VERSION,
    )
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:20]
