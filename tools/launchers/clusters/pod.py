"""What a Kubernetes workload's pod gives the engine: GPUs, volumes, shared memory and time."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from load_doctor.tools.domain.change import EditLaunch
from load_doctor.tools.launchers.clusters.kinds import Workload, containers
from load_doctor.tools.launchers.containers.images import DEFAULT_SHM, gibibytes, quantity
from load_doctor.tools.launchers.launch import Mount, Site
from load_doctor.tools.launchers.syntax.text import Edit, exists
from load_doctor.tools.launchers.syntax.words import Word
from load_doctor.tools.launchers.syntax.yaml_nodes import Yaml

_GPU = re.compile(r"[\w.]+/(gpu|mig-.*)")
_GPU_LABELS = ("nvidia.com/gpu.product", "cloud.google.com/gke-accelerator")
_PROBE_KINDS = ("httpGet", "tcpSocket", "exec", "grpc")


def _gpu_limits(container: Yaml) -> list[tuple[list[str], Yaml]]:
    return [
        (["resources", kind, key.value], value)
        for kind in ("limits", "requests")
        for key, value in container["resources"][kind].pairs()
        if _GPU.fullmatch(key.value)
    ]


def _ray_gpus(cluster: Yaml) -> int | None:
    total = 0
    for group in (cluster["headGroupSpec"], *cluster["workerGroupSpecs"]):
        limits = [limit for chain in containers(group) for limit in _gpu_limits(chain[-1])[:1]]
        most = group["maxReplicas"].number()
        if limits and most is None and cluster["enableInTreeAutoscaling"].value == "true":
            return None
        pods = max(most or 0, group["replicas"].number() or 0) or 1
        hosts = group["numOfHosts"].number() or 1
        total += pods * hosts * sum(count.number() or 0 for _, count in limits)
    return total or None


@dataclass(frozen=True)
class Pod:
    workload: Workload

    def site(self) -> Site:
        workload, kind = self.workload, self.workload.kind
        mounts = tuple(self.mount(mount) for mount in self.volume_mounts())
        several = workload.get(kind.several_machines_if)
        machines = workload.text(kind.machines) if not several or several.value == "false" else ""
        counted = machines.isdecimal() and len(machines) < 7
        on_host = workload.pod["hostNetwork"].value == "true"
        return Site(
            "pod",
            ":".join(filter(None, (workload.own(path).value for path in kind.image))),
            workdir=workload.own("workingDir").value or None,
            mounts=mounts if kind.complete else (*mounts, Mount(None, "/")),
            gpus=self.gpus() if counted else _ray_gpus(workload.get(kind.ray_cluster)),
            gpu_model=self.gpu_model(),
            machines=int(machines) if counted else 1,
            embedded=dict(self.embedded()),
            shm=self.shm(),
            memory=quantity(workload.own("resources.limits.memory").value, binary=False),
            startup=self.startup(),
            ports=None if on_host or not kind.complete else dict.fromkeys(self.probed_ports()),
            change=self.change,
        )

    def limits(self) -> list[tuple[list[str], Yaml]]:
        return next(filter(None, map(_gpu_limits, reversed(self.workload.layers))), [])

    def gpus(self) -> int | None:
        if self.workload.kind.gpus:
            return self.workload.get(self.workload.kind.gpus).number() or None
        return next((count.number() for _, count in self.limits()), None)

    def gpu_model(self) -> str:
        named = self.workload.text(self.workload.kind.gpu_model)
        resources = [named, *(keys[-1] for keys, _ in self.limits())]
        if mig := re.search(r"mig-\w+\.(\d+gb)", " ".join(resources)):
            return mig[1]
        selector = self.workload.get("nodeSelector")
        labels = (selector[label].value for label in _GPU_LABELS)
        return next(filter(None, labels), "" if "/" in named else named)

    def volume_mounts(self) -> list[Yaml]:
        return [mount for layer in self.workload.layers for mount in layer["volumeMounts"]]

    def volume(self, mount: Yaml) -> Yaml:
        volumes = (*self.workload.pod["volumes"], *self.workload.runtime.at("spec.volumes"))
        return next(
            (v for v in volumes if v["name"].value == mount["name"].value), Yaml(mount.text)
        )

    def mount(self, mount: Yaml) -> Mount:
        """A node's folder is seen only if this machine has it too."""
        path = self.volume(mount).at("hostPath.path").value
        source = Path(path, mount["subPath"].value)
        seen = path and exists(source)
        return Mount(str(source) if seen else None, mount["mountPath"].value)

    def embedded(self) -> Iterator[tuple[str, Word]]:
        for mount in self.volume_mounts():
            name = self.volume(mount).at("configMap.name").value
            folder, part = mount["mountPath"].value, mount["subPath"].value
            for key, content in self.workload.named("ConfigMap", name)["data"].pairs():
                if name and part in ("", key.value):
                    yield str(PurePosixPath(folder, "" if part else key.value)), content.word()

    def shm_mount(self) -> Yaml | None:
        mounts = self.volume_mounts()
        return next((m for m in mounts if m["mountPath"].value.rstrip("/") == "/dev/shm"), None)

    def shm(self) -> int | None:
        workload = self.workload
        if mount := self.shm_mount():
            return quantity(self.volume(mount).at("emptyDir.sizeLimit").value, binary=False)
        if not workload.kind.complete:
            return quantity(workload.text(workload.kind.shm), binary=False)
        return None if workload.pod["hostIPC"].value == "true" else DEFAULT_SHM

    def killing_probe(self) -> Yaml:
        """A startup probe holds the liveness probe back until it has passed."""
        startup = self.workload.own("startupProbe")
        # An operator may add a startup probe of its own.
        return (
            self.workload.own("livenessProbe")
            if not startup and self.workload.kind.complete
            else startup
        )

    def startup(self) -> int | None:
        probe = self.killing_probe()
        asks = probe["exec"] and "/health" in probe["exec"].span().written
        if not (probe["httpGet"] or probe["tcpSocket"] or asks):
            return None
        waits = (probe["periodSeconds"].number() or 10) * (probe["failureThreshold"].number() or 3)
        return (probe["initialDelaySeconds"].number() or 0) + waits

    def probed_ports(self) -> Iterator[int]:
        node = self.workload.node
        names = {port["name"].value: port["containerPort"] for port in node["ports"]}
        for key in ("startupProbe", "livenessProbe", "readinessProbe"):
            port = (node[key]["httpGet"] or node[key]["tcpSocket"])["port"]
            if port and (number := names.get(port.value, port).number()):
                yield number

    def change(self, wanted: EditLaunch) -> list[Edit]:
        workload, kind, node = self.workload, self.workload.kind, self.workload.node
        edits: list[Edit | None] = []
        if wanted.machines and kind.machines:
            edits.append(workload.put(kind.machines, wanted.machines))
        if wanted.gpus:
            counts = [workload.get(kind.gpus)] if kind.gpus else [v for _, v in self.limits()]
            edits += [count.replaced(str(wanted.gpus)) for count in counts if count]
        if wanted.startup:
            probe = self.killing_probe()
            period = probe["periodSeconds"].number() or 10
            failures = -(-wanted.startup // period)
            if workload.own("startupProbe"):
                edits.append(probe.put(["failureThreshold"], failures))
            else:
                test = {name: probe[name].data() for name in _PROBE_KINDS if probe[name]}
                waiting = {"periodSeconds": period, "failureThreshold": failures}
                edits.append(node.put(["startupProbe"], test | waiting))
        if wanted.shm:
            size = f"{gibibytes(wanted.shm)}Gi"
            if (mount := self.shm_mount()) and self.volume(mount):
                edits.append(self.volume(mount).put(["emptyDir", "sizeLimit"], size))
            elif kind.shm:
                edits.append(workload.put(kind.shm, size))
            else:
                volume = {"name": "dev-shm", "emptyDir": {"medium": "Memory", "sizeLimit": size}}
                mounted = {"name": "dev-shm", "mountPath": "/dev/shm"}
                edits.append(node.extend("volumeMounts", [mounted]))
                edits.append(workload.pod.extend("volumes", [volume]))
        return [edit for edit in edits if edit]
