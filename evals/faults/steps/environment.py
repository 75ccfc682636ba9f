"""Steps that change the host, the environment variables or the engine's installation."""

import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

from load_doctor.evals.faults import installation
from load_doctor.evals.faults.stage import Scene
from load_doctor.evals.models import smollm
from load_doctor.tools.domain.errors import DoctorError


def take_port(scene: Scene) -> None:
    scene.held.enter_context(socket.create_server(("127.0.0.1", scene.port)))


def env(scene: Scene, **values: str) -> None:
    scene.env |= values


def work_is_home(scene: Scene) -> None:
    scene.env["HOME"] = str(scene.work)


def copy_program(scene: Scene, name: str) -> None:
    """Copy a program from the installation's `bin` into the working directory."""
    shutil.copy(scene.installation / "bin" / name, scene.work / name)


def install(scene: Scene, requirements: list[str]) -> None:
    for requirement in requirements:
        installation.install(requirement, scene.own_packages())


def plant(scene: Scene, path: str, old: str, new: str) -> None:
    """Edit a source file in a copy of the environment."""
    installation.edit(scene.own_packages() / path, old, new)


def component(scene: Scene) -> None:
    """Replace vLLM's server with a launcher that calls only the case's component."""
    installation.add_launcher(scene.own_packages(), scene.files / "call.py")


def run(scene: Scene, script: str) -> None:
    """Run a script from the case's folder in the engine's interpreter, which has torch."""
    command: list[Path | str] = [scene.installation / "bin/python", "-P", scene.files / script]
    done = subprocess.run(command, cwd=scene.model.path, capture_output=True, text=True)
    if done.returncode:
        raise DoctorError(f"{script} failed: {done.stderr.strip()[-300:]}")


def call(scene: Scene, function: str, torch: bool = False) -> None:
    """Call a function of case.py in the working folder. It may import from the folders above."""
    python = scene.engines / "vllm/bin/python" if torch else sys.executable
    given = {
        "PYTHONPATH": os.pathsep.join(map(str, (scene.files, *scene.files.parents[:2]))),
        "SMOLLM": str(smollm.snapshot()),
        "SMOLLM_GGUF": str(smollm.as_gguf()),
    }
    command = [str(python), "-PBc", f"import case; case.{function}()"]
    done = subprocess.run(
        command, cwd=scene.work, env=os.environ | given, capture_output=True, text=True
    )
    if done.returncode:
        raise DoctorError(f"{function} failed: {done.stderr.strip()[-300:]}")
