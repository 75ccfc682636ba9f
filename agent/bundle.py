"""What an engine's maintainers need to know of a run, gathered from its record and this machine."""

import json
import platform
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from load_doctor.agent import launch_files
from load_doctor.agent.frontend import Frontend
from load_doctor.agent.result import Result
from load_doctor.agent.runs.context import Context
from load_doctor.agent.runs.record import Run
from load_doctor.agent.state import Options
from load_doctor.tools import units
from load_doctor.tools.cluster.nodes import PACKAGES
from load_doctor.tools.domain.command import Command
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.domain.report import Report
from load_doctor.tools.facts import Facts
from load_doctor.tools.logs.read import read_file

_CONFIG_KEYS = ("architectures", "model_type", "torch_dtype", "dtype", "quantization_config")


@dataclass(frozen=True)
class Bundle:
    result: Result
    command: Command
    facts: list[str]
    """Each reads `what: value`. They are those of now, which a repair may have changed."""
    log: Report | None
    """Of the failure that still stands, or of the first one if the run repaired it."""


def gather(run: Run) -> Bundle:
    record = run.record
    if (result := record.result) is None:
        raise DoctorError(f"run {run.name} has not finished, so there is nothing to report yet")
    failed = [n for n, attempt in enumerate(result.attempts, 1) if attempt.outcome != "verified"]
    log, facts = None, [f"OS: {platform.platform()}"]
    with suppress(DoctorError, IndexError):
        log = read_file(str(run.log(failed[-1 if result.status == "not-fixed" else 0])))
    with suppress(DoctorError, OSError):
        form = launch_files.forms_of(record.command)[0]
        context = Context(record.command, Options(), Frontend(), form=form)
        facts += _described(context.inspector.facts())
    return Bundle(result, record.command, facts, log)


def _described(facts: Facts) -> list[str]:
    machine, environment, checkpoint = facts.machine, facts.environment, facts.checkpoint
    source, site = checkpoint.source, facts.form.site if facts.form else None
    shape = facts.shape
    size = sum(checkpoint.files[name].size for name in checkpoint.loaded)
    config = {key: facts.config[key] for key in _CONFIG_KEYS if key in facts.config}
    values = {
        "Engine's own command": facts.form and Command(argv=facts.call.command.argv).shell(),
        "Image": site and site.image,
        "Python": environment.python_version,
        **{name: environment.version(name) for name in PACKAGES},
        **{f"GPU {gpu.index}": gpu.name for gpu in machine.gpus.visible},
        "Driver": machine.gpus.driver,
        "Device": facts.device,
        "Host memory": machine.memory_total and units.size(machine.memory_total),
        "Model": source.repo or Path(source.reference).name,
        "Revision": source.revision,
        "Weights": size and f"{units.size(size)}, {checkpoint.format}",
        "Config": config and json.dumps(config)[:600],
        "Shape": shape.heads
        and f"{shape.layers} layers, {shape.heads} heads, {shape.kv_heads} KV heads",
    }
    return [f"{name}: {value}" for name, value in values.items() if value]
