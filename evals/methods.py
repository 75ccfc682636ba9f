"""The repair methods that can be evaluated: the doctor, its ablations, and the baselines."""

from functools import partial

from load_doctor.evals import baselines, doctor
from load_doctor.evals.results import DOCTOR
from load_doctor.evals.runner import Method
from load_doctor.tools.domain.errors import DoctorError


def _with_shell(problem: doctor.Problem) -> doctor.Repair:
    from load_doctor.evals.shell import with_shell  # The model's client is slow to import.

    return with_shell(problem)


METHODS: dict[str, Method] = {
    DOCTOR: doctor.fix,
    "no-recall": partial(doctor.fix, without="recall"),
    "no-inspection": partial(doctor.fix, without="inspection"),
    "no-rules": partial(doctor.fix, without="rules,recall"),
    "relaunch": baselines.relaunch,
    "error-message": baselines.error_message,
    "nearest-case": baselines.nearest_case,
    "pasted-log": baselines.pasted_log,
    "shell": _with_shell,
}


def check_method(name: str, model: str | None) -> None:
    if name not in METHODS:
        raise DoctorError(f"--method takes {', '.join(METHODS)}, not {name!r}")
    if name in ("pasted-log", "shell") and not model:
        raise DoctorError(f"the method {name} needs --model")
