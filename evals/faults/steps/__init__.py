"""The steps from which a case is built. Each function of these modules is one."""

import inspect

from load_doctor.evals.case import Step
from load_doctor.evals.faults.stage import Scene
from load_doctor.evals.faults.steps import environment, files, ggufs, gpu, tensors

STEPS = {
    name: function
    for module in (environment, files, ggufs, gpu, tensors)
    for name, function in inspect.getmembers(module, inspect.isfunction)
    if function.__module__ == module.__name__
}


def perform(scene: Scene, step: Step) -> None:
    for name, given in step.items():
        if isinstance(given, dict):
            STEPS[name](scene, **given)
        else:
            STEPS[name](scene, *([] if given is None else [given]))
