"""Manifests as Helm and Kustomize render them, from the user's files with any pending edits."""

import hashlib
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.launchers.clusters import charts
from load_doctor.tools.launchers.clusters.charts import CHART, VALUES
from load_doctor.tools.launchers.launch import RENDERED, Rendering
from load_doctor.tools.launchers.syntax.text import (
    LaunchFiles,
    Unfollowed,
    exists,
    is_dir,
    is_readable,
)
from load_doctor.tools.launchers.syntax.yaml_nodes import documents

SECONDS = 60
KUSTOMIZATIONS = ("kustomization.yaml", "kustomization.yml", "Kustomization")
_REMOTE = re.compile(r"([\w.-]+=|git::)?(\w+://|[\w-]+@[\w.-]+[:/]|github\.com[/:])", re.I)
_LOADED = re.compile(
    "resources|bases|components|crds|configurations|generators|transformers|validators"
    "|patches(StrategicMerge)?|path|files|envs?"
)


def chart_of(path: Path) -> Path | None:
    """The chart that a file belongs to, as its Chart.yaml, its values or one of its templates."""
    folders = [path.parent, *(p.parent for p in path.parents[:3] if p.name == "templates")]
    return next((folder for folder in folders if (folder / CHART).is_file()), None)


def helm(
    chart: Path,
    values: Sequence[Path],
    options: Sequence[str],
    files: LaunchFiles,
    lenient: bool = False,
) -> Rendering:
    own = [chart / VALUES] if (chart / VALUES).is_file() else []
    values = [path for path in values if path not in own]

    def command(scratch: Path) -> list[str]:
        charts.copy(chart, copy := scratch / "chart", files)
        if lenient:
            charts.relax(copy)
        argv = ["helm", "template", "release", str(copy)]
        for index, path in enumerate(values):
            (scratch / f"{index}-{path.name}").write_text(files.open(path).value, "utf-8")
            argv += ["--values", str(scratch / f"{index}-{path.name}")]
        return [*argv, *options]

    output = _render(chart, [*map(str, values), *options, *["lenient"] * lenient], command, files)
    return Rendering(output, (*reversed(values), *own), own[0] if own and values else None)


def kustomize(folder: Path, files: LaunchFiles) -> Rendering:
    sources: dict[Path, None] = {}
    _collect(folder, files, sources)

    def command(scratch: Path) -> list[str]:
        for path in sources:
            (copy := scratch / path.relative_to(path.anchor)).parent.mkdir(
                parents=True, exist_ok=True
            )
            copy.write_bytes(files.read[path])
        program = ["kustomize", "build"] if shutil.which("kustomize") else ["kubectl", "kustomize"]
        return [*program, str(scratch / folder.relative_to(folder.anchor))]

    return Rendering(_render(folder, [], command, files), tuple(sources))


def _collect(folder: Path, files: LaunchFiles, found: dict[Path, None]) -> None:
    """A kustomization and the files that it names, an overlay's before its base's."""
    path = next((folder / name for name in KUSTOMIZATIONS if exists(folder / name)), None)
    if path is None or path in found:
        return
    found[path], bases = None, []
    for root in documents(files.open(path)):
        for node in (node for _, _, node in root.walk() if node.value[:1] not in ("", "/")):
            named = Path(os.path.normpath(folder / node.value.rpartition("=")[2]))
            if is_readable(named):
                files.open(named)
                files.read.setdefault(named, files.read[named.resolve()])
                found[named] = None
            elif is_dir(named):
                bases.append(named)
        loaded = (node for _, key, node in root.walk() if _LOADED.fullmatch(key.value))
        listed = (item.value for node in loaded for item in (node, *node))
        if remote := next(filter(_REMOTE.match, listed), None):
            raise Unfollowed(f"{path} needs {remote}, and nothing is downloaded; render it first")
    for base in bases:
        _collect(base, files, found)


def _render(
    folder: Path, inputs: Sequence[str], command: Callable[[Path], list[str]], files: LaunchFiles
) -> Path:
    output = folder / f"{RENDERED}{hashlib.sha256(repr(inputs).encode()).hexdigest()[:6]})"
    if output in files.read:
        return output
    with tempfile.TemporaryDirectory() as scratch:
        argv = command(Path(scratch))
        try:
            done = subprocess.run(argv, capture_output=True, timeout=SECONDS, cwd=scratch)
        except FileNotFoundError as error:
            raise DoctorError(
                f"{argv[0]} is needed to render {folder}, and is not found"
            ) from error
        except subprocess.TimeoutExpired as error:
            raise DoctorError(f"{argv[0]} did not render {folder} in {SECONDS} s") from error
    if done.returncode:
        said = done.stderr.decode(errors="replace").replace(scratch, "").rpartition("Error: ")[2]
        raise Unfollowed(f"{argv[0]} cannot render {folder}: {' '.join(said.split())[:300]}")
    files.read[output] = done.stdout
    return output
