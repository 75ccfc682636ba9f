"""Repairs of launch scripts, made by the real applier and journal, with no engine."""

import json
import shlex
from pathlib import Path
from types import SimpleNamespace

from load_doctor.agent.frontend import Frontend
from load_doctor.agent.launch_files import forms_of
from load_doctor.agent.result import Result
from load_doctor.agent.runs.record import new_run
from load_doctor.agent.runs.repair_context import RepairContext
from load_doctor.agent.state import Options
from load_doctor.tools.domain.change import EditJson
from load_doctor.tools.domain.command import Command

SCRIPT = "#!/bin/sh\n# Serves the model.\nvllm serve ./model \\\n  --port 8000\n"
WIDER = EditJson(file="config.json", set={"vocab_size": 2})


def project(folder, *names):
    (folder / "model").mkdir(parents=True)
    (folder / "model/config.json").write_text(json.dumps({"model_type": "llama", "vocab_size": 1}))
    (folder / "model/model.safetensors").write_bytes((2).to_bytes(8, "little") + b"{}")
    for name in names:
        (folder / name).write_text(SCRIPT)
    return [folder / name for name in names]


def repair(script, *changes):
    command = Command(argv=["bash", script.name], cwd=str(script.parent))
    run = new_run(command)
    context = RepairContext(command, Options(), Frontend(), form=forms_of(command)[0], run=run)
    context.make([SimpleNamespace(fix=SimpleNamespace(changes=changes or [WIDER]))])
    result = Result(status="fixed", command=command.argv)
    run.save(run.record.model_copy(update={"result": result}))
    return run


def model_of(script):
    words = shlex.split(script.read_text(), comments=True)
    return Path(script.parent, words[words.index("serve") + 1])
