"""The services of a Compose file, each translated to the equivalent `docker run`."""

import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from load_doctor.tools.domain.change import EditLaunch
from load_doctor.tools.launchers.containers.docker_run import site_of, takes_value, without_env_file
from load_doctor.tools.launchers.containers.dockerfile import Build, built
from load_doctor.tools.launchers.containers.images import gibibytes, in_image
from load_doctor.tools.launchers.env_file import compose_env_file, docker_env_file
from load_doctor.tools.launchers.launch import Launch, Variable
from load_doctor.tools.launchers.syntax.interpolation import interpolate, traced
from load_doctor.tools.launchers.syntax.options import Option, assignment, split_options
from load_doctor.tools.launchers.syntax.text import Edit, LaunchFiles, is_readable
from load_doctor.tools.launchers.syntax.words import (
    Syntax,
    Word,
    shell_quote,
    split_words,
)
from load_doctor.tools.launchers.syntax.yaml_nodes import Yaml, documents

FILE_NAMES = ("compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml")
_IN_STRING = Syntax(lambda value, like: shell_quote(value, like).replace("$", "$$"))
_OPTIONS = {
    "shm_size": "--shm-size",
    "ipc": "--ipc",
    "network_mode": "--network",
    "runtime": "--runtime",
    "working_dir": "--workdir",
    "mem_limit": "--memory",
    "user": "--user",
    "cpuset": "--cpuset-cpus",
    "devices": "--device",
    "cap_add": "--cap-add",
    "group_add": "--group-add",
    "security_opt": "--security-opt",
    "tmpfs": "--tmpfs",
    "volumes_from": "--volumes-from",
}


def commands(
    root: Yaml, launch: Launch, files: LaunchFiles, wanted: list[str], merged: Sequence[Path]
) -> Iterator[Launch]:
    """`merged` are the other files that Compose merges with this one."""
    folder = (root.text.path or Path()).parent
    path = folder / ".env"
    dotenv = compose_env_file(files.open(path), launch.lookup) if is_readable(path) else {}
    env = {**{k: v for k, v in dotenv.items() if k not in os.environ}, **launch.env}
    services = root["services"].pairs()
    for name, service in [pair for pair in services if pair[0].value in wanted] or services:
        outside = replace(launch, env=env, cwd=str(folder), location=name.location)
        unread = ["what the service takes over through `extends`"] * bool(service["extends"])
        for other in merged:
            roots = documents(files.open(other)) if is_readable(other) else []
            same = [each["services"][name.value] for each in roots]
            if any(each["command"] or each["entrypoint"] for each in same):
                outside = replace(outside, partial=True)
            unread += [f"what {other.name} overrides"] * (any(same) or not roots)
        yield _Service(service, outside, files).launch(unread)


def overrides(path: Path) -> list[Path]:
    """The files that a plain `docker compose up` merges with this one."""
    if path.name in FILE_NAMES:
        return sorted(path.parent.glob("*compose.override.y*ml"))
    usual = (path.with_name(name) for name in FILE_NAMES)
    return list(filter(is_readable, usual)) if ".override." in path.name else []


def runtime(launch: Launch) -> tuple[str, ...]:
    named = launch.program.removesuffix("-compose")
    if named in ("docker", "podman"):
        return (*launch.wrappers, named)
    return ("podman",) if shutil.which("podman") and not shutil.which("docker") else ("docker",)


@dataclass(frozen=True)
class _Service:
    node: Yaml
    outside: Launch
    files: LaunchFiles

    def expand(self, written: str) -> tuple[str, str | None]:
        return interpolate(written, self.outside.lookup)

    def word(self, word: Word) -> Word:
        value, unknown = self.expand(word.value)
        return self._traced(replace(word, value=value, unknown=unknown), word.value)

    def _traced(self, word: Word, written: str) -> Word:
        return traced(word, written, self.outside.lookup, self.node.text)

    def command(self, node: Yaml) -> list[Word]:
        if node.is_list or not node.value:
            return [self.word(word) for word in node.words()]
        words = split_words(node.word().as_text(), _IN_STRING, self.expand)
        return [self._traced(word, word.span.written if word.span else "") for word in words]

    def launch(self, unread: Sequence[str]) -> Launch:
        node, env = self.node, self.variables()
        words = [self.word(Word(text)) for text in self.options()]
        words += [
            w for k, v in env.items() if v.word for w in (Word("-e"), Word(f"{k}={v.word.value}"))
        ]
        entrypoint = self.command(node["entrypoint"]) if node["entrypoint"] else None
        arguments = self.command(node["command"])
        first, *rest = entrypoint or [Word("")]
        if entrypoint is not None:
            words += [Word("--entrypoint"), first]
        image = self.word(node["image"].word()) if node["image"] else Word("")
        options = split_options(words, takes_value)[0] + [Option("", None, ())] * bool(unread)
        site = replace(
            site_of(options, image.value, self.outside.cwd, env),
            runtime=runtime(self.outside),
            arguments=tuple(word.value for word in (*rest, *arguments)),
            on_network=bool(node["networks"]),
            change=self.change,
        )
        launch = replace(self.outside, env=env, declare=self.declare, outer=self.outside.command())
        for word in (*words, image):
            launch = launch.with_unknown(word.unknown, word is image) if word.unknown else launch
        for what in unread:
            launch = launch.with_unknown(what)
        for path, item in self.env_files():
            if not is_readable(path) and item["required"].value != "false":
                launch = without_env_file(launch, path.name)
        if (dockerfile := self.dockerfile()) and (entrypoint is None or not image.value):
            given = {k: v.word for k, v in self.assigned(node.at("build.args")).items() if v.word}
            build = Build(given, self.expand(node.at("build.target").value)[0])
            text = self.files.open(dockerfile)
            return built(text, launch, self.files, site, entrypoint, arguments, build)
        return in_image(launch, site, entrypoint, arguments)

    def dockerfile(self) -> Path | None:
        build = self.node["build"]
        context = build.value or build["context"].value
        path = Path(self.outside.cwd, context, build["dockerfile"].value or "Dockerfile")
        return path if build and is_readable(path) else None

    def options(self) -> Iterator[str]:
        node = self.node
        for key, option in _OPTIONS.items():
            for item in (node[key], *node[key]):
                yield from [option, item.value] if item.value else []
        for item in node["volumes"]:
            parts = [
                item["source"].value,
                item["target"].value,
                "ro" * (item["read_only"].value == "true"),
            ]
            written = item.value or ":".join(filter(None, parts))
            path = os.path.expanduser(self.expand(written)[0])  # noqa: PTH111
            relative = path.startswith(".")
            yield from [
                "-v",
                os.path.normpath(Path(self.outside.cwd, path))
                if relative
                else path
                if written[:1] == "~"
                else written,
            ]
        for item in node["ports"]:
            yield from ["-p", item.value or f"{item['published'].value}:{item['target'].value}"]
        for name, limit in node["ulimits"].pairs():
            both = limit.value or f"{limit['soft'].value}:{limit['hard'].value}"
            yield from ["--ulimit", f"{name.value}={both}"]
        if node["privileged"].value == "true":
            yield "--privileged"
        if memory := node["deploy"]["resources"]["limits"]["memory"].value:
            yield from ["--memory", memory]
        for request in self.gpu_requests():
            ids = ",".join(item.value for item in request["device_ids"])
            yield from ["--gpus", f'"device={ids}"' if ids else request["count"].value or "all"]

    def gpu_requests(self) -> list[Yaml]:
        reserved = self.node["deploy"]["resources"]["reservations"]["devices"]
        short = self.node["gpus"]
        return [*reserved, *short, *([short] if short.value else [])]

    def env_files(self) -> Iterator[tuple[Path, Yaml]]:
        listed = self.node["env_file"]
        for item in (listed, *listed):
            if name := item.value or item["path"].value:
                yield Path(self.outside.cwd, self.expand(name)[0]), item

    def variables(self) -> dict[str, Variable]:
        env: dict[str, Variable] = {}
        for path, item in self.env_files():
            read = docker_env_file if item["format"].value == "raw" else compose_env_file
            env |= read(self.files.open(path), self.outside.lookup) if is_readable(path) else {}
        return env | self.assigned(self.node["environment"])

    def assigned(self, given: Yaml) -> dict[str, Variable]:
        """From a mapping, or a list of `NAME=value`."""
        env = {}
        for key, value in given.pairs():
            word = self.word(value.word()) if value else self.outside.lookup(key.value)
            env[key.value] = Variable(word, key.span().through((value or key).span()).removal)
        for item in given.words():
            name, word = assignment(self.word(item))
            found = word if "=" in item.value else self.outside.lookup(name)
            env[name] = Variable(found, item.span.removal if item.span else None)
        return env

    def declare(self, variables: Mapping[str, str | None]) -> list[Edit]:
        given = {k: v.replace("$", "$$") for k, v in variables.items() if v is not None}
        listed = [f"{name}={value}" for name, value in given.items()]
        return (
            [self.node.extend("environment", listed if self.node["environment"].is_list else given)]
            if given
            else []
        )

    def change(self, wanted: EditLaunch) -> list[Edit]:
        node, edits = self.node, []
        if wanted.mounts:
            edits.append(node.extend("volumes", [f"{path}:{path}:ro" for path in wanted.mounts]))
        if wanted.shm:
            edits.append(node.put(["shm_size"], f"{gibibytes(wanted.shm)}gb"))
        if wanted.gpus and (counted := [r for r in self.gpu_requests() if r["count"]]):
            edits.append(counted[0].put(["count"], wanted.gpus))
        elif wanted.gpus and not self.gpu_requests():
            request = {"driver": "nvidia", "count": "all", "capabilities": ["gpu"]}
            edits.append(node.put(["deploy", "resources", "reservations", "devices"], [request]))
        return edits
