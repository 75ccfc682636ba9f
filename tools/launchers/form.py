"""One launch as the user wrote it, and the equivalent engine command on this host."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from load_doctor.tools import home
from load_doctor.tools.domain.change import Change, EditLaunch
from load_doctor.tools.domain.command import Command
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.engines.abilities import Abilities
from load_doctor.tools.engines.base import Engine
from load_doctor.tools.engines.catalog import all_engines
from load_doctor.tools.engines.invocation import Invocation
from load_doctor.tools.engines.syntax import Setting
from load_doctor.tools.launchers.containers.images import Image, known_image
from load_doctor.tools.launchers.launch import UNNAMED, Launch, Mount, Site, Unknown
from load_doctor.tools.launchers.preparation import downloads, installed, joins_ray_cluster
from load_doctor.tools.launchers.syntax.text import LaunchFiles, exists, is_dir

_IRRELEVANT_TO_LOADING: tuple[Setting, ...] = ("host", "port", "api_key", "served_name")
_DECISIVE_VARIABLES = re.compile(r"(CUDA_VISIBLE_DEVICES|HF_HOME|HF_HUB_CACHE|(PYTHON)?PATH)")
_NOT_INHERITED = re.compile(
    r"(VLLM|SGLANG|LLAMA_ARG)_\w+|CUDA_VISIBLE_DEVICES|HF_TOKEN|(HF_HUB|TRANSFORMERS)_OFFLINE"
)


@dataclass(frozen=True)
class Form:
    given: Command
    launch: Launch
    files: LaunchFiles = field(default_factory=LaunchFiles)
    index: int = 0
    """Which of the file's launches this is."""
    siblings: tuple[str, ...] = ()
    """The `effect` of each of the file's other launches, which an edit must not change."""
    allocated: bool = False
    """Whether it is a job that is tried on this machine, inside an allocation."""
    observed: Command | None = None
    """The engine's command as observed in a running process, if reading could not resolve it."""
    abilities: Abilities | None = None
    """The flags and architectures of the engine in the image, once it has been inspected."""

    @property
    def site(self) -> Site | None:
        return self.launch.site

    @property
    def contained(self) -> bool:
        return self.site is not None and not self.site.shares_host

    @property
    def elsewhere(self) -> bool:
        """Whether it runs on a machine that the doctor cannot see or launch on."""
        return self.site is not None and self.site.kind != "container"

    @property
    def installs(self) -> bool:
        """Whether it installs packages first, so that the image's tag may not give the version."""
        return any(True for _ in installed(self.launch.earlier, self.engine.package))

    @property
    def image(self) -> Image | None:
        """The engine's own image, if the launch runs in one that is known."""
        return known_image(self.site.image) if self.site else None

    @property
    def version(self) -> str | None:
        """The engine's release in the container or job, if the launch tells it."""
        if self.site is None:
            return None
        if self.installs:
            return [*installed(self.launch.earlier, self.engine.package)][-1]
        told = self.abilities or self.image
        return told.version if told else None

    @cached_property
    def pools_gpus(self) -> bool:
        """Whether one Ray cluster spans its machines. With `--nnodes`, each has its own ranks."""
        several = self.site is not None and self.site.machines > 1
        return several and not self.written(Abilities()).argument("nodes")

    @property
    def gpus(self) -> int | None:
        """How many GPUs the engine can use, if the launch says so."""
        if self.site is None or self.site.gpus is None:
            return None
        if self.pools_gpus:
            return self.site.gpus * self.site.machines
        alone = self.site.machines == 1 and self.site.kind in ("pod", "container")
        joins = joins_ray_cluster(self.launch.earlier) or "RAY_ADDRESS" in self.launch.env
        return None if alone and joins else self.site.gpus

    def hub_id(self, model: str) -> str | None:
        """The Hub model that is downloaded to this path before the engine starts."""
        fetched = downloads(self.launch.earlier, self.launch.cwd)
        known = {**(self.site.hub_models if self.site else {}), **fetched}
        return known.get(os.path.normpath(Path(self.launch.cwd, model)))

    @property
    def line(self) -> int:
        return self.launch.location.line if self.launch.location else 0

    @property
    def can_launch(self) -> bool:
        cut_off = self.site is not None and self.site.isolated
        return not (self.elsewhere or cut_off or (self.contained and self.launch.script))

    @property
    def to_run(self) -> Command:
        """What the user runs. For a file that no command runs, that is the command in it."""
        if self.launch.starter is None:
            return self.command if self.site is None else Command(argv=self.launch.argv)
        name, *rest = self.given.argv
        starter = [name if word == "{}" else word for word in self.launch.starter]
        return self.given.model_copy(update={"argv": [*starter, *rest]})

    @cached_property
    def engine(self) -> Engine:
        return next(engine for engine in all_engines() if engine.syntax.find(self.launch.argv))

    def written(self, abilities: Abilities) -> Invocation:
        """The launch's literal words, including unresolved ones and container paths."""
        return Invocation(self.engine, abilities, Command(argv=self.launch.argv))

    @cached_property
    def command(self) -> Command:
        return self.observed or self.as_read

    @cached_property
    def as_read(self) -> Command:
        """Arguments with an unknown value are left out. An unknown model stays, as `unseen`."""
        call, words = self.written(Abilities()), self.launch.words
        argv, model = call.command.argv[: call.start], call.argument("model")
        for argument in call.arguments:
            own = words[argument.start : argument.end]
            known = [word.value for word in own if not word.unknown]
            # A value follows its flag directly. A later unknown word may expand to more flags.
            if argument is model and own[: 1 + bool(argument.typed)][-1].unknown:
                argv += [word.value for word in own[: 1 + bool(argument.typed)]]
            elif argument is call.argument("served_name"):
                argv += known if known[1:] or "=" in own[0].value else []
            elif not any(word.unknown for word in own[:2]):
                argv += map(self._on_host, known)
        cwd = self.launch.on_host(".")
        return Command(
            argv=argv, env=self._variables(), cwd=str(cwd if cwd and is_dir(cwd) else "/")
        )

    def _on_host(self, word: str) -> str:
        flag, equals, value = word.partition("=") if word.startswith("-") else ("", "", word)
        path = self.launch.on_host(value) if self.contained and "/" in value else None
        # `owner/name` may be a Hub id, so it is mapped only if that path exists.
        mapped = path and (value[0] in "/." or exists(path))
        return f"{flag}{equals}{path}" if mapped else word

    def _variables(self) -> dict[str, str | None]:
        env = self.launch.command().env
        if self.site is None or not self.contained:
            return env
        outside = {
            name: None
            for name in os.environ
            if _NOT_INHERITED.fullmatch(name) and name not in self.launch.env
        }
        env = outside | {k: v for k, v in env.items() if k not in ("PATH", "PYTHONPATH", "HOME")}
        base = env.get("HF_HOME") or "/root/.cache/huggingface"
        cache = self.launch.on_host(env.get("HF_HUB_CACHE") or f"{base}/hub")
        if cache is None and "HF_HUB_OFFLINE" in env:
            env["HF_HUB_OFFLINE"] = None
        nowhere = home.cache() / "unmounted"
        env["HF_HOME"] = str(self.launch.on_host(base) or nowhere)
        env["HF_HUB_CACHE"] = str(cache or nowhere)
        if self.site.devices and self.site.kind == "container":
            env["CUDA_VISIBLE_DEVICES"] = _within(
                self.site.devices, env.get("CUDA_VISIBLE_DEVICES")
            )
        return env

    @cached_property
    def unseen(self) -> str | None:
        """The model argument, if it cannot be resolved to files that this host can read."""
        argument = self.written(Abilities()).argument("model")
        if self.observed or argument is None or not argument.values:
            return None
        model, words = argument.values[0], self.launch.words[argument.start : argument.end]
        if words[: 1 + bool(argument.typed)][-1].unknown:
            return model
        is_path = model.startswith(("/", ".")) or "/" not in model or model.endswith(".gguf")
        if is_path and self._made_earlier(model):
            return model
        if not self.contained or not is_path or self.launch.on_host(model):
            return None
        # A cluster's volume may be mounted at the same path on this machine.
        same_place = self.elsewhere and model[:1] == "/" and exists(model)
        return None if same_place else model

    def _made_earlier(self, model: str) -> bool:
        path = self.launch.on_host(model)
        places = {os.path.normpath(model), str(Path(model).parent)} - {".", "/"}
        named = {
            os.path.normpath(word.rpartition("=")[2])
            for ran in self.launch.earlier
            for word in ran[1:]
        }
        return bool(places & named) and not (path and exists(path))

    def sees(self, model: str | None) -> bool:
        return model != self.unseen or bool(self.site and self.site.on_host(model or ""))

    @cached_property
    def unknown(self) -> list[Unknown]:
        if self.observed:
            return []
        call, found = self.written(Abilities()), list(self.launch.unknown)
        harmless = [call.argument(setting) for setting in _IRRELEVANT_TO_LOADING]
        found += [Unknown(w.unknown) for w in self.launch.words[: call.start] if w.unknown]
        for argument in call.arguments:
            for at, word in enumerate(self.launch.words[argument.start : argument.end]):
                if word.unknown and at < 2 and argument.typed.strip("-") and word.value != UNNAMED:
                    found.append(
                        Unknown(f"{word.unknown} in {argument.typed}", argument not in harmless)
                    )
                elif word.unknown:
                    found.append(Unknown(word.unknown))
        if self.unseen and self._made_earlier(self.unseen):
            found.append(Unknown(f"{self.unseen}, which an earlier command may make"))
        for name, variable in self.launch.env.items():
            if variable.word and (what := variable.word.unknown):
                matters = _DECISIVE_VARIABLES.fullmatch(name) is not None
                found.append(Unknown(what if name in what else f"{what} in {name}", matters))
        return list(dict.fromkeys(found))

    @property
    def has_unknown_flags(self) -> bool:
        """Whether the command itself, and not only its environment, is partly unknown."""
        call, words = self.written(Abilities()), self.launch.words
        harmless = [call.argument(setting) for setting in (*_IRRELEVANT_TO_LOADING, "model")]
        return not self.observed and (
            any(u.what.startswith(("the flags in", "--set")) for u in self.launch.unknown)
            or any(
                word.unknown and (argument not in harmless or at > bool(argument.typed))
                for argument in call.arguments
                for at, word in enumerate(words[argument.start : argument.end])
            )
        )

    def after(self, changes: Iterable[Change]) -> "Form":
        """The launch after these changes to its container and its text."""
        launch = self.launch
        for change in (change for change in changes if isinstance(change, EditLaunch)):
            flaws = tuple(flaw for flaw in launch.flaws if flaw.kind not in change.mend)
            site = launch.site and replace(
                launch.site,
                shm=change.shm or launch.site.shm,
                gpus=change.gpus or launch.site.gpus,
                machines=change.machines or launch.site.machines,
                startup=change.startup or launch.site.startup,
                mounts=(*launch.site.mounts, *(Mount(path, path) for path in change.mounts)),
            )
            launch = replace(launch, flaws=flaws, site=site)
        return self if launch is self.launch else replace(self, launch=launch)


def _within(devices: str, chosen: str | None) -> str:
    """Inside a container, its GPUs are numbered from 0."""
    listed = devices.split(",")
    picked = [int(entry) for entry in (chosen or "").split(",") if entry.strip().isdecimal()]
    return ",".join(listed[i] for i in picked if i < len(listed)) if picked else devices


def read_forms(given: Command, files: LaunchFiles | None = None) -> list[Form]:
    """Every engine that a command starts. Nothing of it is run."""
    from load_doctor.tools.launchers.read import launches

    files = files or LaunchFiles()
    found = launches(given, files)
    effects = [launch.effect for launch in found]
    return [
        Form(given, one, files, i, (*effects[:i], *effects[i + 1 :])) for i, one in enumerate(found)
    ]


def chosen_forms(given: Command) -> list[Form]:
    """As `read_forms`, but a program named as `serve.sh:12` is the launch on that line."""
    name, colon, line = given.argv[0].rpartition(":")
    if not colon or not line.isdecimal():
        return read_forms(given)
    forms = read_forms(given.model_copy(update={"argv": [name, *given.argv[1:]]}))
    if chosen := [form for form in forms if form.line == int(line)]:
        return chosen[:1]
    lines = ", ".join(str(form.line) for form in forms) or "none"
    raise DoctorError(f"no launch starts on line {line} of {name}; those that do: {lines}")
