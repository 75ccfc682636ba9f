"""Finds the files that may hold a launch, from paths, folders and globs."""

import glob
import os
import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatch
from pathlib import Path

from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.engines.abilities import Abilities
from load_doctor.tools.engines.catalog import all_engines
from load_doctor.tools.launchers.form import Form
from load_doctor.tools.launchers.syntax.text import MAX_BYTES
from load_doctor.tools.releases.history import history
from load_doctor.tools.text import decode

_SHELL = (".sh", ".bash", ".sbatch", ".slurm")
_OTHERS = re.compile(r".*\.(ya?ml|py|service)|(.*\.)?(docker|container)file([._-].*)?", re.I)
# These need not name their engine.
_MODELFILE = re.compile(r"Modelfile(?!.*\.(md|txt|j2)$).*|.*\.[Mm]odelfile")
_ALWAYS = re.compile(rf"Chart\.yaml|[Kk]ustomization(\.ya?ml)?|{_MODELFILE.pattern}")
_NOT_THE_USERS = ("node_modules", "site-packages", "__pycache__")


def is_pattern(word: str) -> bool:
    return bool(set("*?[") & set(word)) and not os.path.lexists(word)


def without_line(word: str) -> str:
    """`serve.sh:12` names the launch on one line."""
    return word if os.path.lexists(word) else re.sub(r":\d+$", "", word)


def is_launch_kind(path: Path) -> bool:
    """Whether a file is of a kind in which launches are written."""
    if path.suffix in _SHELL or _OTHERS.fullmatch(path.name) or _ALWAYS.fullmatch(path.name):
        return True
    return not path.suffix and _head(path, 2) == b"#!"


def names_an_engine(path: Path) -> bool:
    names = "|".join(re.split(r"\W", engine.name)[0] for engine in all_engines())
    # Chart.yaml and a kustomization stand for the files beside them.
    paths = [path, *path.parent.glob("*.y*ml")] if _ALWAYS.fullmatch(path.name) else [path]
    said = (decode(_head(each, MAX_BYTES)) for each in paths if each.is_file())
    return _MODELFILE.fullmatch(path.name) is not None or any(
        re.search(names, s, re.I) for s in said
    )


def files_in(words: Sequence[str], excluded: Sequence[str] = ()) -> list[str]:
    """Each once, in the order given."""
    found: dict[str, str] = {}
    for word in words:
        if os.path.isfile(without_line(word)):  # noqa: PTH113
            names = [word]
        else:
            # Path.glob takes no absolute pattern.
            matches = sorted(glob.glob(word, recursive=True)) if is_pattern(word) else [word]  # noqa: PTH207
            if not any(map(os.path.exists, matches)):
                raise DoctorError(f"{word} is not a file, a folder or a glob that matches one")
            names = [str(path) for match in matches for path in _walk(Path(match))]
        for name in names:
            if not _is_excluded(Path(os.path.relpath(name)), excluded):
                found.setdefault(os.path.realpath(name), name)
    return list(found.values())


def _is_excluded(path: Path, patterns: Sequence[str]) -> bool:
    names = [*map(str, (path, *path.parents[:-1])), path.name]
    return any(fnmatch(name, os.path.normpath(pattern)) for pattern in patterns for name in names)


def _walk(start: Path) -> Iterator[Path]:
    if start.is_file():
        yield start
    for root, folders, files in os.walk(start):
        folders[:] = sorted(name for name in folders if not _is_skipped(Path(root, name)))
        # Chart.yaml stands for the chart with its default values.
        names = set(files) - ({"values.yaml"} if "Chart.yaml" in files else set())
        yield from (path for name in sorted(names) if (path := Path(root, name)).is_file())


def _is_skipped(folder: Path) -> bool:
    environment = any(os.path.lexists(folder / mark) for mark in ("pyvenv.cfg", "conda-meta"))
    # A chart's templates are read through its Chart.yaml.
    templates = folder.name == "templates" and (folder.parent / "Chart.yaml").exists()
    return folder.name.startswith(".") or folder.name in _NOT_THE_USERS or environment or templates


def may_launch(path: Path) -> bool:
    if path.suffix in _SHELL or _ALWAYS.fullmatch(path.name):
        return True
    return is_launch_kind(path) and names_an_engine(path)


def is_doubtful(form: Form) -> bool:
    """Whether it counts as a launch only in a file that the user named."""
    if form.launch.partial:
        return True
    # Any YAML with a `model` key reads as an engine's config. A real one has mostly flags.
    if (form.launch.starter or ())[-2:] != ("--config", "{}"):
        return False
    flags = [argument.name for argument in form.written(Abilities()).arguments if argument.typed]
    releases = history(form.engine.package)
    known = [flag for flag in flags if releases.having("flags", flag.partition(".")[0])]
    return len(known) < max(2, 0.75 * len(flags))


def _head(path: Path, length: int) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(length)
    except OSError:
        return b""
