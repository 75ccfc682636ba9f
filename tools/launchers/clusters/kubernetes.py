"""The command and the variables of each workload in Kubernetes manifests or chart values."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath

from load_doctor.tools.launchers.clusters import settings
from load_doctor.tools.launchers.clusters.kinds import Kind, Workload
from load_doctor.tools.launchers.clusters.pod import Pod
from load_doctor.tools.launchers.containers.images import in_image
from load_doctor.tools.launchers.launch import Flaw, Launch, Variable
from load_doctor.tools.launchers.preparation import downloads
from load_doctor.tools.launchers.shell.script import commands_of
from load_doctor.tools.launchers.syntax.text import Edit, LaunchFiles, Text
from load_doctor.tools.launchers.syntax.words import Word
from load_doctor.tools.launchers.syntax.yaml_nodes import Yaml

KSERVE_MODELS = "/mnt/models"
_REFERENCE = re.compile(r"(?<!\$)\$\((\w+)\)")
_PLACEHOLDER = re.compile(r"\$[({]?([A-Za-z_]\w*)[)}]?|\{\{.*?\}\}|(?<![^=])<[\w -]+>$")


def commands(found: Sequence[Workload], outside: Launch, files: LaunchFiles) -> Iterator[Launch]:
    for workload in found:
        launch = _launch(workload, outside)
        assert launch.site
        models = dict(_hub_models(workload, launch, files))
        yield replace(launch, site=replace(launch.site, hub_models=models))


def _launch(workload: Workload, outside: Launch) -> Launch:
    kind, env = workload.kind, _variables(workload)
    launch = replace(
        outside,
        env=env,
        declare=partial(_declare, workload),
        location=workload.node.location,
        flaws=_flaws(workload, env),
    )
    for source in workload.node["envFrom"]:
        name = source.at("configMapRef.name").value
        if not workload.named("ConfigMap", name):
            launch = launch.with_unknown(f"the variables from {name or 'a Secret'}", bool(name))
    complete = kind.complete and not launch.unknown
    listed = [w for layer in workload.layers for w in layer.at(kind.args or "").words()]
    command, arguments = (
        [_expanded(word, env, complete) for word in words]
        for words in (workload.own("command").words(), listed)
    )
    if kind.program and not command and not workload.runtime:
        launch = settings.applied(workload, launch, arguments)
        command, arguments = list(launch.words), []
    return in_image(launch, Pod(workload).site(), command or None, arguments)


def _variables(workload: Workload) -> dict[str, Variable]:
    def config_map(reference: Yaml) -> Yaml:
        name = reference["name"].value
        return workload.named("ConfigMap", name)["data"] if name else reference["data"]

    env = {name: Variable(workload.word(path)) for name, path in workload.kind.variables.items()}
    if "LWS_WORKER_INDEX" in env and workload.get("leaderTemplate") in workload.chain:
        env["LWS_WORKER_INDEX"] = Variable(Word("0"))
    for layer in workload.layers:
        for source in layer["envFrom"]:
            for key, value in config_map(source["configMapRef"]).pairs():
                env[source["prefix"].value + key.value] = Variable(value.word())
        for key, value in layer.at(workload.kind.env).pairs():
            env[key.value] = Variable(value.word(), key.span().through(value.span()).removal)
        for entry in layer.at(workload.kind.env):
            name, reference = entry["name"].value, entry.at("valueFrom.configMapKeyRef")
            if value := entry["value"] or config_map(reference)[reference["key"].value]:
                word = _expanded(value.word(), env, complete=False)
            else:
                supplied = f"{name}, which the cluster supplies" if entry["valueFrom"] else None
                word = Word(f"${name}" if supplied else "", unknown=supplied)
            env[name] = Variable(word, entry.span().removal)
    return env


def _expanded(word: Word, env: Mapping[str, Variable], complete: bool) -> Word:
    """Kubernetes replaces `$(NAME)`. Other placeholders are filled in before it sees the file."""
    given = {name: variable.word for name, variable in env.items() if variable.word}
    used = [given[name] for name in _REFERENCE.findall(word.value) if name in given]
    value = _REFERENCE.sub(lambda f: given[f[1]].value if f[1] in given else f[0], word.value)
    # Without a shell, `$NAME` of a variable that the container has is a real mistake.
    open_ended = (
        found[0]
        for found in _PLACEHOLDER.finditer(word.value)
        if found[1] not in given and not (complete and found[0].startswith("$("))
    )
    unknown = next((w.unknown for w in used if w.unknown), next(open_ended, None))
    once = used and word.span and word.span.text.value.count(word.value) == 1
    return Word(
        value, word.span, used[0].span if once and value == used[0].value else None, unknown
    )


def _declare(workload: Workload, variables: Mapping[str, str | None]) -> list[Edit]:
    given = {name: value for name, value in variables.items() if value is not None}
    path = workload.kind.env
    is_mapping = workload.node.at(path).is_mapping or path.endswith("vars")
    items = given if is_mapping else [{"name": k, "value": v} for k, v in given.items()]
    return [workload.node.extend(path, items)] if given else []


def _flaws(workload: Workload, env: Mapping[str, Variable]) -> tuple[Flaw, ...]:
    """A Service gives every pod a variable NAME_PORT=tcp://..., and vLLM reads VLLM_PORT."""
    service, pod = workload.named("Service", "vllm"), workload.pod
    linked = service and service.at("spec.clusterIP").value != "None" and workload.kind.complete
    if not linked or "VLLM_PORT" in env or pod["enableServiceLinks"].value == "false":
        return ()
    mend = (pod.put(["enableServiceLinks"], False),)
    return (Flaw("service-sets-vllm-port", service.location, "a Service named vllm", mend=mend),)


def _hub_models(
    workload: Workload, launch: Launch, files: LaunchFiles
) -> Iterator[tuple[str, str]]:
    """The container's folders that a storage URI or an init container fills from the Hub."""
    given = launch.lookup("STORAGE_URI") if workload.kind.storage else None
    uri = workload.text(workload.kind.storage) or (given.value if given else "")
    if uri.startswith("hf://"):
        yield KSERVE_MODELS, uri.removeprefix("hf://").partition(":")[0]
    for node in workload.pod["initContainers"]:
        init = _launch(Workload(Kind(), (workload.pod, node), workload.objects), launch)
        ran = [tuple(init.argv)]
        if init.program.endswith("sh") and len(init.words) > 2:
            ran += commands_of(Text(init.argv[-1]), init, files)
        for folder, repo in downloads(ran, init.cwd).items():
            for there in node["volumeMounts"]:
                if PurePosixPath(folder).is_relative_to(root := there["mountPath"].value):
                    stored = PurePosixPath(there["subPath"].value, os.path.relpath(folder, root))
                    yield from ((path, repo) for path in _seen_at(workload, there, stored))


def _seen_at(workload: Workload, volume: Yaml, stored: PurePosixPath) -> Iterator[str]:
    for mount in workload.node["volumeMounts"]:
        part = mount["subPath"].value
        if mount["name"].value == volume["name"].value and stored.is_relative_to(part):
            yield str(PurePosixPath(mount["mountPath"].value, stored.relative_to(part)))
