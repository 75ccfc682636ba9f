"""Builds a case: a temporary folder with the model, and the command that fails there."""

import os
import shlex
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from load_doctor.evals.case import Case
from load_doctor.evals.engines import RECIPES
from load_doctor.evals.faults.stage import Scene
from load_doctor.evals.faults.steps import perform
from load_doctor.evals.models.catalog import place
from load_doctor.tools import home
from load_doctor.tools.domain.command import Command
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.host.machine import spare_port


def installation_of(case: Case, engines: Path) -> Path:
    name = case.installation or case.engine
    if not (engines / name / "bin" / RECIPES[name].program).exists():
        raise DoctorError(f"{name} is not in {engines}; `make engines` installs it")
    return (engines / name).resolve()


@contextmanager
def staged(case: Case, engines: Path, *, healthy: bool = False) -> Iterator[tuple[Scene, Command]]:
    """Build the case in a randomly named folder, so that no path reveals which case it is."""
    # Use the cache folder: hard-linked environment copies must be on the engines' file system.
    scratch = home.cache() / "scenes"
    scratch.mkdir(parents=True, exist_ok=True)
    with ExitStack() as held:
        installation = installation_of(case, engines)
        folder = Path(held.enter_context(tempfile.TemporaryDirectory(dir=scratch)))
        scene = Scene(folder / "work", engines, installation, case.folder, spare_port(), held)
        scene.work.mkdir()
        place(case.model, scene.model.path)
        for step in [*case.setup, *([] if healthy else case.faults)]:
            perform(scene, step)
        yield scene, _command(case, case.healthy if healthy else case.command, scene)


def _command(case: Case, template: str, scene: Scene) -> Command:
    recipe = RECIPES[case.engine]
    line = template.replace("{serve}", f"{recipe.serve} {{cpu}}").replace("{cpu}", recipe.cpu)
    argv = [*shlex.split(line), "--host", "127.0.0.1", "--port", str(scene.port)]
    search = f"{scene.installation / 'bin'}{os.pathsep}{os.environ.get('PATH', os.defpath)}"
    return Command(argv=argv, env={**recipe.env, **scene.env, "PATH": search}, cwd=str(scene.work))
