"""Read-only tools for the installed engine, the machine, and the doctor's own checks."""

import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from load_doctor.agent.investigator.bounds import is_installed, locate
from load_doctor.agent.investigator.tools.base import MOST_HITS, PAGE, Scene, Tool, listed, page
from load_doctor.knowledge.operators import culprits
from load_doctor.knowledge.sizing.launch import Launch
from load_doctor.knowledge.sizing.memory import Memory
from load_doctor.knowledge.sizing.solver import nearest
from load_doctor.knowledge.sizing.workload import plans
from load_doctor.tools import units
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.host.environment import Environment

MOST_FILES = 20_000


class ReadSource(Tool):
    """Installed Python source around a line. `path` is a frame's, or as in vllm/envs.py."""

    name = "read_source"
    path: str
    line: int = 1

    def run(self, scene: Scene) -> str:
        environment = scene.facts.environment
        relative, path = locate(environment, self.path)
        if path.suffix != ".py" or not path.is_file():
            raise DoctorError(f"{relative} is no Python file")
        lines = environment.text(relative).splitlines()
        return f"{relative}, {page(lines, self.line - PAGE // 2)}"


class SearchSource(Tool):
    """Lines that hold this exact text, in an installed file or folder; by default the engine's."""

    name = "search_source"
    text: str
    path: str = ""

    def run(self, scene: Scene) -> str:
        facts = scene.facts
        relative, path = locate(facts.environment, self.path or facts.engine.package or "")
        return listed(islice(self._hits(facts.environment, relative, path), 5 * MOST_HITS))

    def _hits(self, environment: Environment, relative: str, path: Path) -> Iterator[str]:
        walk = os.walk(path, followlinks=True)
        below = (Path(folder, name) for folder, _, names in walk for name in names)
        files = islice(below, MOST_FILES) if path.is_dir() else [path]
        for file in sorted(file for file in files if file.suffix == ".py"):
            name = str(relative / file.relative_to(path))
            text = environment.text(name)
            if self.text in text and is_installed(environment, file):
                lines = enumerate(text.splitlines(), 1)
                yield from (f"{name}:{n}|{line.strip()}" for n, line in lines if self.text in line)


class Flags(Tool):
    """The installed engine's flags whose name holds this text."""

    name = "flags"
    text: str

    def run(self, scene: Scene) -> str:
        return listed(
            f"{flag.name} {'|'.join(flag.choices) or flag.type * (flag.takes != 'none')}"
            for flag in scene.facts.abilities.flags
            if self.text.replace("_", "-") in " ".join((flag.name, *flag.aliases, *flag.negations))
        )


class Packages(Tool):
    """Installed packages whose name holds this text, and what the engine requires of them."""

    name = "packages"
    text: str = ""

    def run(self, scene: Scene) -> str:
        packages, text = scene.facts.environment.packages, self.text.lower()
        engine = packages.get(scene.facts.engine.package or "")
        required = engine.requirements() if engine else []
        found = [f"{name} {package.version}" for name, package in packages.items() if text in name]
        return listed([*found, *(f"required: {line}" for line in required if text in line.lower())])


class Gpus(Tool):
    """The GPUs, their driver, and the host's memory."""

    name = "gpus"

    def run(self, scene: Scene) -> str:
        machine = scene.facts.machine
        gpus = machine.gpus
        cards = [
            f"GPU {gpu.index}: {gpu.name}, capability {gpu.capability}, "
            f"{units.size(gpu.free)} free of {units.size(gpu.total)}"
            for gpu in gpus.visible
        ]
        driver = f"driver {gpus.driver}, up to CUDA {gpus.cuda}" if cards else "no GPU is visible"
        sizes = {
            "memory free": machine.memory_available,
            "cgroup limit": machine.cgroup_limit,
            "/dev/shm free": machine.shm_free,
        }
        host = [f"{name}: {units.size(size)}" for name, size in sizes.items() if size]
        return listed([*cards, gpus.problem or driver, f"cores: {machine.cores}", *host])


class Surroundings(Tool):
    """The launch's folder, program, import path, and the variables that bear on an engine."""

    name = "launch"

    def run(self, scene: Scene) -> str:
        facts = scene.facts
        environment = facts.environment
        variables = (name for name in culprits.settings_of(facts) if not name.startswith("-"))
        return listed(
            [
                f"folder: {facts.call.command.cwd}",
                f"program: {environment.program}",
                f"interpreter: {environment.python} {environment.python_version or ''}",
                f"the engine is imported from: {environment.engine_root}",
                *(f"import path: {path}" for path in environment.search_path),
                *(culprits.shown(facts, name) for name in variables),
            ]
        )


class Layouts(Tool):
    """The parallel layouts that divide this model, and that fit the GPUs if any are known."""

    name = "layouts"

    def run(self, scene: Scene) -> str:
        launch = Launch.of(scene.facts)
        if launch is None or not launch.model.is_sized:
            raise DoctorError("the solver does not cover this engine or this config")
        if not launch.gpus or not Memory(launch).is_known:
            return listed(str(option.layout) for option in nearest(launch))
        return listed(
            (
                f"{plan.launch.layout}: context up to {plan.launch.context}, "
                f"{units.size(plan.weights)} of weights on a GPU"
                for plan in plans(launch)
            ),
            "no layout fits",
        )


TOOLS: list[type[Tool]] = [ReadSource, SearchSource, Flags, Packages, Gpus, Surroundings, Layouts]
