"""Runs many cases, and stores each result as soon as it is judged."""

import subprocess
import sys
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from load_doctor.evals import results
from load_doctor.evals.engines import RECIPES
from load_doctor.evals.methods import METHODS
from load_doctor.evals.results import Record
from load_doctor.evals.runner import Job, Progress, run_case

_RAISE_LOOPBACK = 'ip link set lo up && exec "$@"'
LOOPBACK_ONLY = ("unshare", "--net", "--map-root-user", "sh", "-c", _RAISE_LOOPBACK, "-")


def run_jobs(jobs: Sequence[Job], path: Path, resume: bool, progress: Progress) -> Iterator[Record]:
    path.parent.mkdir(parents=True, exist_ok=True)
    earlier = results.stored(path).cases
    done = {record.key: record for record in earlier if resume and record.outcome != "skipped"}
    for number, job in enumerate(jobs, start=1):
        record = done.get(Record.of(job.case, job.method, job.model).key)
        if record is None:
            record = run_job(job, _prefixed(progress, f"{number}/{len(jobs)} {job.case.id}"))
            results.store(path, record)
        yield record


def _prefixed(progress: Progress, name: str) -> Progress:
    return lambda stage: progress(f"{name}: {stage}")


def run_job(job: Job, progress: Progress) -> Record:
    """An engine that listens on all addresses runs in a network namespace with only loopback."""
    # A language model's server would be unreachable from inside the namespace.
    if not RECIPES[job.case.engine].listens_everywhere or job.model or not can_isolate():
        return run_case(job, METHODS[job.method], progress)
    progress("running in a network of its own")
    command = [*LOOPBACK_ONLY, sys.executable, "-P", "-m", __name__, job.model_dump_json()]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            printed = process.communicate()[0]
        finally:
            process.terminate()
    if process.returncode:
        detail = f"its runner ended with code {process.returncode}"
        return Record.of(job.case, job.method, job.model).model_copy(update={"detail": detail})
    return Record.model_validate_json(printed)


@cache
def can_isolate() -> bool:
    try:
        return subprocess.run([*LOOPBACK_ONLY, "true"], capture_output=True).returncode == 0
    except OSError:
        return False


if __name__ == "__main__":
    given = Job.model_validate_json(sys.argv[1])
    print(run_case(given, METHODS[given.method]).model_dump_json())
