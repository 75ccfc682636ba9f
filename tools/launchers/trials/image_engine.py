"""Reads the flags and architectures of the engine inside a local image."""

import io
import shlex
import subprocess
import tarfile
import tempfile
from contextlib import suppress
from pathlib import Path, PurePosixPath

from load_doctor.tools.engines.abilities import Abilities
from load_doctor.tools.host.environment import Environment, packages_in
from load_doctor.tools.launchers.form import Form
from load_doctor.tools.launchers.trials.container import kept_options

COPY_SECONDS = 120
# Imports nothing of the engine. Of a compiled library, only the name matters.
_COPY_SOURCE = """
import glob, os, sys, tarfile
from importlib.util import find_spec
sys.path = [entry for entry in sys.path if entry]
root = os.path.dirname(find_spec(sys.argv[1]).submodule_search_locations[0])
wanted = [sys.argv[1] + "/**/*.py", sys.argv[1] + "/*.so", "transformers/models/auto/*.py",
          "*.dist-info/WHEEL", "*.dist-info/entry_points.txt"]
with tarfile.open(fileobj=sys.stdout.buffer, mode="w|", dereference=True) as archive:
    for folder in filter(os.path.isdir, dict.fromkeys([root] + sys.path)):
        os.chdir(folder)
        for name in (name for pattern in wanted for name in glob.glob(pattern, recursive=True)):
            archive.addfile(tarfile.TarInfo(name)) if name.endswith(".so") else archive.add(name)
"""


def abilities_inside(form: Form) -> Abilities | None:
    """Starts the image for a moment. None if it is not on this machine, or cannot be read."""
    site, outer, engine = form.site, form.launch.outer, form.engine
    assert site and outer
    run = [*site.runtime, "run", *kept_options(site), "--rm", "--pull=never"]
    program = PurePosixPath(form.launch.argv[0])
    failures = (OSError, ValueError, tarfile.TarError, subprocess.SubprocessError)
    with suppress(*failures), tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        if engine.package is None:
            line = shlex.join([*run, f"--entrypoint={program}", site.image])
            environment = Environment(folder / "engine")
            (folder / "engine").write_text(
                f'#!/bin/sh\ncd {shlex.quote(outer.cwd)} && exec {line} "$@"\n'
            )
            (folder / "engine").chmod(0o700)
        else:
            python = program if program.name.startswith("python") else program.with_name("python3")
            copy = [*run, f"--entrypoint={python}", site.image, "-c", _COPY_SOURCE, engine.package]
            done = subprocess.run(
                copy,
                capture_output=True,
                cwd=outer.cwd,
                env=outer.environ(),
                timeout=COPY_SECONDS,
                check=True,
            )
            _unpack(done.stdout, folder)
            environment = Environment(
                engine_root=folder / engine.package,
                search_path=(folder,),
                packages=packages_in((folder,)),
            )
        abilities = engine.read_abilities(environment)
        return abilities if abilities.flags else None
    return None


def _unpack(data: bytes, folder: Path) -> None:
    """Extracts only regular files, and only into the folder."""
    with tarfile.open(fileobj=io.BytesIO(data)) as archive:
        for member in archive:
            path = (folder / member.name).resolve()
            content = archive.extractfile(member) if member.isfile() else None
            if content and path.is_relative_to(folder.resolve()) and not path.exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content.read())
