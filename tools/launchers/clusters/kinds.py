"""Finds the workloads in Kubernetes objects and chart values, by the table in kinds.yaml."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from ruamel.yaml import YAML

from load_doctor.tools.launchers.syntax.text import Edit
from load_doctor.tools.launchers.syntax.words import Word
from load_doctor.tools.launchers.syntax.yaml_nodes import Yaml, documents


@dataclass(frozen=True)
class Kind:
    """A path is looked up in the workload, then in each of its ancestors.

    `a|b` is the first of two paths that is set, and `=text` is a literal.
    """

    kind: str | None = None
    """A pattern for the object's kind."""
    key: str | None = None
    """A top-level key, for a file whose objects have no kind."""
    each: str | None = None
    """The workloads, with `*` for a list's items. By default, the containers of any pod."""
    when: Mapping[str, str] = field(default_factory=dict)
    """Paths, each with a pattern that its value must contain. `unless` is the opposite."""
    unless: Mapping[str, str] = field(default_factory=dict)
    complete: bool = False
    """Whether the pod runs as written, with no volumes or variables added by an operator."""
    runtime: str | None = None
    """The name of a ServingRuntime, into whose container the workload is merged."""
    program: str | None = None
    """What runs if the workload names no command. `model` and `flags` follow it."""
    model: str | None = None
    storage: str | None = None
    """The URI of the model that KServe puts at /mnt/models."""
    flags: Mapping[str, str] = field(default_factory=dict)
    keywords: str | None = None
    """A mapping of the engine's keyword arguments."""
    args: str | None = "args"
    own_flags: Mapping[str, str | None] = field(default_factory=dict)
    """Flags of a server that wraps the engine, each with the engine's flag, if there is one."""
    flags_variable: str | None = None
    """A variable that holds more flags."""
    env: str = "env"
    variables: Mapping[str, str] = field(default_factory=dict)
    image: Sequence[str] = ("image",)
    """Joined with a colon."""
    gpus: str | None = None
    """By default, the container's resources."""
    gpu_model: str | None = None
    shm: str | None = None
    machines: str | None = None
    """How many pods serve one copy of the model. Unknown by default."""
    several_machines_if: str | None = None
    ray_cluster: str | None = None
    """A RayCluster's spec, all of whose GPUs the workload may use."""


@cache
def _kinds() -> list[Kind]:
    table = YAML(typ="safe").load(Path(__file__).with_name("kinds.yaml"))
    return [Kind(**entry) for entry in table]


@dataclass(frozen=True)
class Workload:
    """A container, or the settings from which an operator or a chart makes one."""

    kind: Kind
    chain: tuple[Yaml, ...]
    """Its ancestors from the object down, and itself."""
    objects: Sequence[Yaml]

    @property
    def node(self) -> Yaml:
        return self.chain[-1]

    @property
    def pod(self) -> Yaml:
        return next((node for node in self.chain[-2::-1] if node.is_mapping), self.node)

    @property
    def layers(self) -> list[Yaml]:
        """The containers that are merged into it, and last itself."""
        return [*list(self.runtime["spec"]["containers"])[:1], self.node]

    @property
    def runtime(self) -> Yaml:
        if not self.kind.runtime:
            return Yaml(self.node.text)
        name, format_name = self.text(self.kind.runtime), self.node.at("modelFormat.name").value
        for runtime in (o for o in self.objects if o["kind"].value.endswith("ServingRuntime")):
            formats = [entry["name"].value for entry in runtime.at("spec.supportedModelFormats")]
            if runtime.at("metadata.name").value == name if name else format_name in formats:
                return runtime
        return Yaml(self.node.text)

    def own(self, path: str) -> Yaml:
        """A field of the merged container."""
        found = (layer.at(path) for layer in reversed(self.layers))
        return next(filter(None, found), Yaml(self.node.text))

    def get(self, paths: str | None) -> Yaml:
        found = (node.at(path) for path in (paths or "").split("|") for node in self.chain[::-1])
        return next(filter(None, found), Yaml(self.node.text))

    def word(self, paths: str | None) -> Word:
        node = self.get(paths)
        return node.word() if node else Word((paths or "").partition("=")[2])

    def text(self, paths: str | None) -> str:
        return self.word(paths).value

    def put(self, paths: str, value: object) -> Edit | None:
        """None if the setting's parent is missing, since it could belong at several levels."""
        *parents, key = paths.partition("|")[0].split(".")
        parent = self.get(".".join(parents)) if parents else self.node
        return parent.put([key], value) if parent.is_mapping and key[0] != "=" else None

    def named(self, kind: str, name: str) -> Yaml:
        same = (o for o in self.objects if o["kind"].value == kind)
        return next((o for o in same if o.at("metadata.name").value == name), Yaml(self.node.text))

    def matches(self, path: str, pattern: str) -> bool:
        node = self.get(path)
        return bool(node and re.search(pattern, node.value or node.span().written))


def workloads(roots: Sequence[Yaml]) -> list[Workload]:
    objects = [item for root in roots for item in (root, *root["items"], *root["objects"])]
    found: list[Workload] = []
    for root in (root for root in objects if not root["items"] and not root["objects"]):
        name = root["kind"].value
        kinds = [
            kind
            for kind in _kinds()
            if (re.fullmatch(kind.kind, name) if kind.kind else any(root[k] for k in _keys(kind)))
        ]
        for kind in kinds or ([Kind()] if name and name != "CustomResourceDefinition" else []):
            chains = _select((root,), kind.each.split(".")) if kind.each else containers(root)
            found += filter(_applies, (Workload(kind, chain, objects) for chain in chains))
    merged = [workload.runtime.node for workload in found]
    return [workload for workload in found if workload.chain[0].node not in merged]


def bare_commands(roots: Sequence[Yaml]) -> list[Workload]:
    """For a file of no known format: whatever has a `command` list, as a container has."""
    found = (entry for root in roots for entry in root.walk())
    return [
        Workload(Kind(args="arguments" if chain[-1]["arguments"] else "args"), chain, roots)
        for chain, key, node in found
        if key.value == "command" and node.is_list
    ]


def _keys(kind: Kind) -> list[str]:
    return (kind.key or "").split("|")


def _applies(workload: Workload) -> bool:
    kind = workload.kind
    wanted = workload.runtime or all(workload.matches(*pair) for pair in kind.when.items())
    return bool(wanted) and not any(workload.matches(*pair) for pair in kind.unless.items())


def containers(root: Yaml) -> Iterator[tuple[Yaml, ...]]:
    for chain, key, node in root.walk():
        if key.value == "containers":
            yield from ((*chain, node, item) for item in node if item.is_mapping)


def _select(chain: tuple[Yaml, ...], steps: Sequence[str]) -> Iterator[tuple[Yaml, ...]]:
    node = chain[-1]
    if not steps:
        yield from [chain] if node.is_mapping else []
        return
    if "\n" in node.value:
        # RayService keeps its Serve config as a string of YAML.
        node = next(iter(documents(node.word().as_text())), node)
    for child in node if steps[0] == "*" else (node[key] for key in steps[0].split("|")):
        yield from _select((*chain, child), steps[1:])
