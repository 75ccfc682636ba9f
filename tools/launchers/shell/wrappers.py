"""Programs that run another program, and what each changes for it."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from load_doctor.tools.launchers.launch import RUNTIMES, Launch, Site, Variable
from load_doctor.tools.launchers.syntax.options import Option, assignment, last, split_options
from load_doctor.tools.launchers.syntax.text import exists

_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=.*", re.S)


@dataclass(frozen=True)
class Wrapper:
    valued: str = ""
    """Its options that take a value."""
    operands: int = 0
    """Words between its options and the command, such as a duration."""
    effect: Callable[[Launch, list[Option]], Launch] = lambda launch, options: launch
    kept: bool = False
    """Whether a trial launch keeps it, because it affects how the engine runs."""


def unwrapped(launch: Launch) -> Launch | None:
    """The launch without its outermost wrapper, or None if it has none."""
    words = launch.words
    if _ASSIGNMENT.fullmatch(words[0].value):
        name, value = assignment(words[0])
        variable = Variable(value, words[0].span.removal if words[0].span else None)
        return replace(launch, words=words[1:], env={**launch.env, name: variable})
    if launch.program == "ray" and "--" in launch.argv:
        # `ray job submit` and `ray symmetric-run` start the command on a cluster.
        command = words[launch.argv.index("--") + 1 :]
        return replace(launch, words=command, site=launch.site or Site("job"))
    name = (
        launch.program
        if launch.program in _WRAPPERS
        else " ".join([launch.program, *launch.argv[1:2]])
    )
    wrapper = _WRAPPERS.get(name)
    if wrapper is None:
        return None
    options, rest = split_options(words[len(name.split()) :], wrapper.valued.split().__contains__)
    rest = rest[wrapper.operands :]
    own = launch.argv[: len(words) - len(rest)] if wrapper.kept else []
    inner = replace(launch, words=tuple(rest), wrappers=(*launch.wrappers, *own))
    return wrapper.effect(inner, options)


def in_conda(launch: Launch, name: str) -> Launch:
    if "/" in name:
        candidates = [Path(launch.cwd, name)]
    else:
        candidates = [Path.home() / ".conda/envs" / name]
        for variable, levels in (("MAMBA_ROOT_PREFIX", ""), ("CONDA_EXE", "../..")):
            if root := launch.lookup(variable):
                base = Path(os.path.normpath(Path(root.value, levels)))
                candidates.append(base if name == "base" else base / "envs" / name)
        with suppress(OSError, ValueError):
            listed = (Path.home() / ".conda/environments.txt").read_text().splitlines()
            candidates += [Path(line) for line in listed if Path(line).name == name]
    prefix = next((path for path in candidates if exists(path / "conda-meta")), None)
    if prefix is None:
        return launch.with_unknown(f"where the conda environment `{name}` is")
    return launch.activating(prefix).setting(CONDA_PREFIX=str(prefix))


def _chdir(launch: Launch, option: Option | None) -> Launch:
    return (
        replace(launch, cwd=os.path.normpath(Path(launch.cwd, option.text))) if option else launch
    )


def _env(launch: Launch, options: list[Option]) -> Launch:
    names = [option.text for option in options if option.name in ("-u", "--unset")]
    if last(options, "-i", "-", "--ignore-environment"):
        names += [*os.environ, *launch.env]
    launch = replace(launch, env={**launch.env, **dict.fromkeys(names, Variable(None))})
    return _chdir(launch, last(options, "-C", "--chdir"))


def _sudo(launch: Launch, options: list[Option]) -> Launch:
    if launch.program in RUNTIMES:
        return replace(launch, wrappers=(*launch.wrappers, "sudo", "-n"))
    return launch.with_unknown("the user and the variables that `sudo` gives", matters=False)


def _conda(launch: Launch, options: list[Option]) -> Launch:
    named, prefix = last(options, "-n", "--name"), last(options, "-p", "--prefix")
    if prefix or named:
        launch = in_conda(
            launch,
            f"./{prefix.text}".replace(".//", "/") if prefix else named.text if named else "",
        )
    return _chdir(launch, last(options, "--cwd"))


def _project(launch: Launch, options: list[Option]) -> Launch:
    """`uv run`, `poetry run` and `pdm run` use the `.venv` of the nearest folder that has one."""
    launch = _chdir(launch, last(options, "--directory"))
    if launch.words and launch.program.endswith(".py"):
        launch = launch.running(
            [replace(launch.words[0], value="python", span=None), *launch.words]
        )
    if apart := last(options, "--with", "-w", "--with-requirements", "--isolated", "--env-file"):
        return launch.with_unknown(f"the environment that `{apart.name}` makes")
    project, chosen = last(options, "--project"), launch.lookup("UV_PROJECT_ENVIRONMENT")
    start = Path(launch.cwd, project.text if project else "")
    candidates = [
        folder / (chosen.value if chosen else ".venv") for folder in (start, *start.parents)
    ]
    if active := launch.lookup("VIRTUAL_ENV"):
        candidates.insert(0 if last(options, "--active") else len(candidates), Path(active.value))
    prefix = next((path for path in candidates if exists(path / "pyvenv.cfg")), None)
    return launch.activating(prefix) if prefix else launch.with_unknown("the project's environment")


_CONDA = Wrapper("-n --name -p --prefix --cwd -r --root-prefix", effect=_conda)
_WRAPPERS = {
    "env": Wrapper("-u --unset -C --chdir", effect=_env),
    "exec": Wrapper("-a"),
    "command": Wrapper(),
    "nohup": Wrapper(),
    "setsid": Wrapper(),
    "time": Wrapper("-f -o --format --output"),
    "timeout": Wrapper("-k -s --kill-after --signal", operands=1),
    "stdbuf": Wrapper("-i -o -e"),
    "nice": Wrapper("-n --adjustment"),
    "ionice": Wrapper("-c -n --class --classdata"),
    "taskset": Wrapper(operands=1, kept=True),
    "numactl": Wrapper(
        "-N -m -C -i -p --cpunodebind --membind --physcpubind --interleave", kept=True
    ),
    "sudo": Wrapper("-u -g -D --user --group", effect=_sudo),
    "conda run": _CONDA,
    "mamba run": _CONDA,
    "micromamba run": _CONDA,
    "poetry run": Wrapper(effect=_project),
    "pdm run": Wrapper(effect=_project),
    "uv run": Wrapper(
        "--with -w --with-requirements --project --directory -p --python --extra --group --package "
        "--env-file --index --index-url --extra-index-url",
        effect=_project,
    ),
    "nvidia_entrypoint.sh": Wrapper(),
    "tini": Wrapper("-p -e"),
    "dumb-init": Wrapper("-r --rewrite"),
    "gosu": Wrapper(operands=1),
}
