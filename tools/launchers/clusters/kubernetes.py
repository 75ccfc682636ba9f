"""The containers of Kubernetes manifests, with the ConfigMaps and Services that they use."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from load_doctor.tools.domain.change import EditLaunch
from load_doctor.tools.domain.findings import Location
from load_doctor.tools.launchers.containers.images import DEFAULT_SHM, gibibytes, in_image, quantity
from load_doctor.tools.launchers.launch import Flaw, Launch, Mount, Site, Variable
from load_doctor.tools.launchers.syntax.text import Edit
from load_doctor.tools.launchers.syntax.words import Word
from load_doctor.tools.launchers.syntax.yaml_nodes import Yaml

_GPU = re.compile(r"[\w.]+/gpu")
_PROBE_KINDS = ("httpGet", "tcpSocket", "exec", "grpc")


def commands(roots: Sequence[Yaml], launch: Launch) -> Iterator[Launch]:
    objects = [item for root in roots for item in (root, *root["items"])]
    for root in objects:
        for pod in _pods(root):
            for container in pod["containers"]:
                yield _Container(container, pod, objects).launch(launch)


def _pods(node: Yaml, depth: int = 8) -> Iterator[Yaml]:
    """Searches the whole object for pod specs, so that custom resources are read too."""
    if node["containers"].is_list:
        yield node
    elif depth:
        for key, child in node.pairs():
            if re.search("spec|template", key.value, re.I):
                for item in (child, *child):
                    yield from _pods(item, depth - 1)


def _number(node: Yaml, default: int) -> int:
    return int(node.value) if node.value.isdecimal() else default


@dataclass(frozen=True)
class _Container:
    node: Yaml
    pod: Yaml
    objects: Sequence[Yaml]

    def launch(self, outside: Launch) -> Launch:
        node, env = self.node, self.variables()
        limits, gpus = node["resources"]["limits"], self.gpu_limits()
        on_host = self.pod["hostNetwork"].value == "true"
        site = Site(
            "pod",
            node["image"].value,
            workdir=node["workingDir"].value or None,
            mounts=tuple(map(self.mount, node["volumeMounts"])),
            gpus=_number(gpus[0][1], 0) if gpus else None,
            shm=self.shm(),
            memory=quantity(limits["memory"].value, binary=False),
            startup=self.startup(),
            ports=None if on_host else dict.fromkeys(self.probed_ports()),
            change=self.change,
        )
        location = Location(path=str(node.text.path), line=node.text.line(node.start))
        launch = replace(
            outside, env=env, declare=self.declare, location=location, flaws=self.flaws(env)
        )
        for source in node["envFrom"]:
            name = source["configMapRef"]["name"].value
            if not self.named("ConfigMap", name):
                launch = launch.with_unknown(f"the variables from {name or 'a Secret'}", bool(name))
        entrypoint = self.words("command", env) if node["command"] else None
        return in_image(launch, site, entrypoint, self.words("args", env))

    def named(self, kind: str, name: str) -> Yaml:
        same = (o for o in self.objects if o["kind"].value == kind)
        return next((o for o in same if o["metadata"]["name"].value == name), Yaml(self.node.text))

    def words(self, key: str, env: Mapping[str, Variable]) -> list[Word]:
        return [_expanded(word, env) for word in self.node[key].words()]

    def variables(self) -> dict[str, Variable]:
        env = {}
        for source in self.node["envFrom"]:
            for key, value in self.named("ConfigMap", source["configMapRef"]["name"].value)[
                "data"
            ].pairs():
                env[source["prefix"].value + key.value] = Variable(value.word())
        for entry in self.node["env"]:
            name, reference = entry["name"].value, entry["valueFrom"]["configMapKeyRef"]
            value = (
                entry["value"]
                or self.named("ConfigMap", reference["name"].value)["data"][reference["key"].value]
            )
            if value:
                word = _expanded(value.word(), env)
            else:
                word = Word(
                    "",
                    unknown=f"{name}, which the cluster supplies" if entry["valueFrom"] else None,
                )
            env[name] = Variable(word, entry.span().removal)
        return env

    def flaws(self, env: Mapping[str, Variable]) -> tuple[Flaw, ...]:
        """A Service gives every pod a variable NAME_PORT=tcp://..., and vLLM reads VLLM_PORT."""
        service = self.named("Service", "vllm")
        linked = service and service["spec"]["clusterIP"].value != "None"
        if not linked or "VLLM_PORT" in env or self.pod["enableServiceLinks"].value == "false":
            return ()
        location = Location(path=str(service.text.path), line=service.text.line(service.start))
        return (
            Flaw(
                "service-sets-vllm-port",
                location,
                "a Service named vllm",
                mend=(self.pod.put(["enableServiceLinks"], False),),
            ),
        )

    def volume(self, mount: Yaml) -> Yaml:
        same = (v for v in self.pod["volumes"] if v["name"].value == mount["name"].value)
        return next(same, Yaml(mount.text))

    def mount(self, mount: Yaml) -> Mount:
        """A node's folder is seen only if this machine has it too."""
        path = self.volume(mount)["hostPath"]["path"].value
        source = Path(path, mount["subPath"].value)
        return Mount(str(source) if path and source.exists() else None, mount["mountPath"].value)

    def shm_mount(self) -> Yaml | None:
        mounts = self.node["volumeMounts"]
        return next((m for m in mounts if m["mountPath"].value.rstrip("/") == "/dev/shm"), None)

    def shm(self) -> int | None:
        if mount := self.shm_mount():
            return quantity(self.volume(mount)["emptyDir"]["sizeLimit"].value, binary=False)
        return None if self.pod["hostIPC"].value == "true" else DEFAULT_SHM

    def gpu_limits(self) -> list[tuple[list[str], Yaml]]:
        return [
            (["resources", kind, key.value], value)
            for kind in ("limits", "requests")
            for key, value in self.node["resources"][kind].pairs()
            if _GPU.fullmatch(key.value)
        ]

    def killing_probe(self) -> Yaml:
        """A startup probe holds the liveness probe back until it has passed."""
        return self.node["startupProbe"] or self.node["livenessProbe"]

    def startup(self) -> int | None:
        probe = self.killing_probe()
        if not (
            probe["httpGet"]
            or probe["tcpSocket"]
            or "/health" in str(probe["exec"] and probe["exec"].data())
        ):
            return None
        waits = _number(probe["periodSeconds"], 10) * _number(probe["failureThreshold"], 3)
        return _number(probe["initialDelaySeconds"], 0) + waits

    def probed_ports(self) -> Iterator[int]:
        names = {p["name"].value: p["containerPort"] for p in self.node["ports"]}
        for key in ("startupProbe", "livenessProbe", "readinessProbe"):
            port = (self.node[key]["httpGet"] or self.node[key]["tcpSocket"])["port"]
            if port and (number := _number(names.get(port.value, port), 0)):
                yield number

    def declare(self, variables: Mapping[str, str | None]) -> list[Edit]:
        given = [{"name": k, "value": v} for k, v in variables.items() if v is not None]
        return [self.node.extend("env", given)] if given else []

    def change(self, wanted: EditLaunch) -> list[Edit]:
        node, edits = self.node, []
        if wanted.gpus:
            edits += [node.put(keys, wanted.gpus) for keys, _ in self.gpu_limits()]
        if wanted.startup:
            probe = self.killing_probe()
            period = max(1, _number(probe["periodSeconds"], 10))
            failures = -(-wanted.startup // period)
            if node["startupProbe"]:
                edits.append(probe.put(["failureThreshold"], failures))
            else:
                test = {kind: probe[kind].data() for kind in _PROBE_KINDS if probe[kind]}
                waiting = {"periodSeconds": period, "failureThreshold": failures}
                edits.append(node.put(["startupProbe"], test | waiting))
        if wanted.shm:
            size = f"{gibibytes(wanted.shm)}Gi"
            if mount := self.shm_mount():
                edits.append(self.volume(mount).put(["emptyDir", "sizeLimit"], size))
            else:
                volume = {"name": "dev-shm", "emptyDir": {"medium": "Memory", "sizeLimit": size}}
                edits.append(
                    node.extend("volumeMounts", [{"name": "dev-shm", "mountPath": "/dev/shm"}])
                )
                edits.append(self.pod.extend("volumes", [volume]))
        return edits


def _expanded(word: Word, env: Mapping[str, Variable]) -> Word:
    """`$(NAME)` is replaced where the container has that variable, and otherwise stays."""
    given = {name: variable.word for name, variable in env.items() if variable.word}
    used = [given[name] for name in re.findall(r"(?<!\$)\$\((\w+)\)", word.value) if name in given]
    if not used:
        return word
    value = re.sub(
        r"(?<!\$)\$\((\w+)\)", lambda f: given[f[1]].value if f[1] in given else f[0], word.value
    )
    once = word.span and word.span.text.value.count(word.value) == 1
    origin = used[0].span if value == used[0].value and once else None
    return Word(value, word.span, origin, next((w.unknown for w in used if w.unknown), None))
