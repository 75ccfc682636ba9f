"""A launch while it is being read: its words, its variables, and where it runs."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import Literal

from load_doctor.tools.domain.change import EditLaunch
from load_doctor.tools.domain.command import Command
from load_doctor.tools.domain.findings import Location
from load_doctor.tools.launchers.syntax.text import Edit, Text
from load_doctor.tools.launchers.syntax.words import Word

RUNTIMES = ("docker", "podman", "nerdctl")
UNNAMED = "(unnamed)"
"""Stands for the model of a command that names none."""
RENDERED = "(rendered "
"""How the name of a `Rendering.output` starts."""


@dataclass(frozen=True)
class Variable:
    word: Word | None
    """None where the launch unsets it."""
    removal: Callable[[], Edit] | None = None


@dataclass(frozen=True)
class Unknown:
    what: str
    matters: bool = True
    """Whether it could change a verdict."""


@dataclass(frozen=True)
class Flaw:
    """A mistake in the launch's text. The reader continues as if it were corrected."""

    kind: Literal[
        "script-line-ends",
        "script-encoding",
        "space-after-backslash",
        "command-cut-short",
        "service-sets-vllm-port",
        "gpu-list-unquoted",
    ]
    location: Location
    shown: str
    fatal: bool = True
    mend: tuple[Edit, ...] = ()


@dataclass(frozen=True)
class Mount:
    source: str | None
    """On this host. None for a volume whose content cannot be seen from here."""
    target: str


@dataclass(frozen=True)
class Site:
    """Where a launch runs. Only a `container` may be on this machine."""

    kind: Literal["container", "pod", "job", "image", "task"]
    """A `job` is Slurm's, an `image` is a Dockerfile's, and a `task` is SkyPilot's."""
    image: str = ""
    workdir: str | None = None
    mounts: tuple[Mount, ...] = ()
    gpus: int | None = None
    """How many each machine has. None is all of them, or an unknown number."""
    gpu_model: str = ""
    machines: int = 1
    """How many pods or nodes serve one copy of the model."""
    hub_models: Mapping[str, str] = field(default_factory=dict)
    """Folders that are filled from the Hub before the engine starts, each with its Hub id."""
    devices: str | None = None
    """Which of the host's GPUs, as in CUDA_VISIBLE_DEVICES."""
    embedded: Mapping[str, Word] = field(default_factory=dict)
    """Files whose content is written in the launch file itself, as a mounted ConfigMap's."""
    shm: int | None = None
    """The size of /dev/shm. None is the host's, or no limit."""
    memory: int | None = None
    startup: int | None = None
    """Seconds until a probe kills an engine that is still loading."""
    ports: Mapping[int, int | None] | None = None
    """Ports that are reached from outside, each with the host's. None on the host's network."""
    on_network: bool = False
    """Joins a named network, on which other containers reach any of its ports."""
    isolated: bool = False
    """Has no network, so no test request can reach it."""
    runtime: tuple[str, ...] = ()
    """The words before `run`. `options` come before the image, and `arguments` after it."""
    options: tuple[str, ...] = ()
    arguments: tuple[str, ...] = ()
    change: Callable[[EditLaunch], list[Edit]] = lambda change: []

    @property
    def shares_host(self) -> bool:
        """Whether paths and variables are the submitter's, as in a job without a container."""
        return self.kind == "job" and not self.image

    def mount_of(self, path: str) -> Mount | None:
        holding = [m for m in self.mounts if PurePosixPath(path).is_relative_to(m.target)]
        return max(holding, key=lambda mount: len(mount.target), default=None)

    def on_host(self, path: str) -> str | None:
        mount = self.mount_of(path := os.path.normpath(path))
        if mount is None or mount.source is None:
            return None
        return str(Path(mount.source, PurePosixPath(path).relative_to(mount.target)))

    def inside(self, path: str) -> str | None:
        for mount in self.mounts:
            if mount.source and Path(path).is_relative_to(mount.source):
                return str(PurePosixPath(mount.target, Path(path).relative_to(mount.source)))
        return None


@dataclass(frozen=True)
class Script:
    """A call of `LLM(...)` or `Engine(...)` in a Python program."""

    at: int
    """The index of the script among the words of the command that runs it."""
    line: int
    column: int


@dataclass(frozen=True)
class Rendering:
    """Manifests that Helm or Kustomize produced."""

    output: Path
    """Their name in `LaunchFiles`. No such file exists."""
    sources: tuple[Path, ...]
    """The files in which a repair may land, in order of preference."""
    defaults: Path | None = None
    """A chart's own values, if the first source overrides them."""


@dataclass(frozen=True)
class Launch:
    words: tuple[Word, ...]
    cwd: str
    """On this host, or inside the site if there is one."""
    env: Mapping[str, Variable] = field(default_factory=dict)
    declare: Callable[[Mapping[str, str | None]], list[Edit]] = lambda variables: []
    """Returns the edits that set new variables in the launch's file."""
    location: Location | None = None
    wrappers: tuple[str, ...] = ()
    """Wrapper commands that a trial launch keeps, such as numactl."""
    disabled: tuple[Word, ...] = ()
    """Flags that are written with a value that leaves them off, such as `enforce_eager=False`."""
    append: Callable[[Sequence[str]], Edit] | None = None
    """Returns the edit that adds a flag, where flags are settings and not one list of words."""
    wording: Callable[[str], str] | None = None
    """Where the words only stand for a file's settings: rewords a message about them."""
    editable: bool = True
    partial: bool = False
    """Whether it was found without following all that leads to it. Then no fault is proven."""
    left_out: tuple[Location, ...] = ()
    """The file's other launches, which could be read only in part and are not checked."""
    embeds: bool = False
    """Whether the words are those of a server that embeds the engine, and has more flags."""
    earlier: tuple[tuple[str, ...], ...] = ()
    """The commands that run first, which may fetch the model or install the engine."""
    rendering: Rendering | None = None
    starter: tuple[str, ...] | None = ("{}",)
    """The command that runs the given file, with `{}` for its path. None if there is none."""
    outer: Command | None = None
    """What starts the container or the Python script."""
    site: Site | None = None
    script: Script | None = None
    unknown: tuple[Unknown, ...] = ()
    flaws: tuple[Flaw, ...] = ()

    @property
    def argv(self) -> list[str]:
        return [word.value for word in self.words]

    @property
    def program(self) -> str:
        return PurePosixPath(self.words[0].value).name if self.words else ""

    def command(self) -> Command:
        """The command, without the variables whose value is unknown."""
        words = {name: variable.word for name, variable in self.env.items()}
        env = {k: w.value if w else None for k, w in words.items() if not (w and w.unknown)}
        return Command(argv=self.argv, env=env, cwd=self.cwd)

    @property
    def effect(self) -> str:
        """Equal for two launches that start the same engine in the same way."""
        site = self.site and (self.site.image, self.site.options, self.site.gpus, self.site.shm)
        return repr((self.argv, sorted(self.command().env.items()), self.cwd, site))

    def lookup(self, name: str) -> Word | None:
        """A variable as the command sees it. A container inherits none from this host."""
        if name in self.env:
            return self.env[name].word
        inherits = self.site is None or self.site.kind == "job"
        return Word(os.environ[name]) if inherits and name in os.environ else None

    def setting(self, **values: str) -> "Launch":
        given = {name: Variable(Word(value)) for name, value in values.items()}
        return replace(self, env={**self.env, **given})

    def activating(self, prefix: Path) -> "Launch":
        """With a Python environment first on the path."""
        path = self.lookup("PATH")
        return self.setting(PATH=os.pathsep.join([str(prefix / "bin"), path.value if path else ""]))

    def with_unknown(self, what: str, matters: bool = True) -> "Launch":
        return replace(self, unknown=(*self.unknown, Unknown(what, matters)))

    def in_part(self, unknown: str) -> "Launch":
        return replace(self.with_unknown(unknown), partial=True)

    def running(self, words: Sequence[Word]) -> "Launch":
        return replace(self, words=tuple(words))

    def embedded(self, path: str) -> Text | None:
        content = self.site and self.site.embedded.get(os.path.normpath(Path(self.cwd, path)))
        return content.as_text() if content else None

    def on_host(self, path: str) -> Path | None:
        """The host path of a file that the command names."""
        full = os.path.normpath(Path(self.cwd, path))
        found = self.site.on_host(full) if self.site and not self.site.shares_host else full
        return Path(found) if found else None
