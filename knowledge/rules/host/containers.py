"""A container or a pod that withholds what its engine needs."""

from collections.abc import Iterator
from pathlib import Path

from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.sizing.launch import Launch
from load_doctor.tools import units
from load_doctor.tools.domain.change import EditLaunch
from load_doctor.tools.domain.findings import Finding, Fix
from load_doctor.tools.facts import Facts
from load_doctor.tools.launchers.containers.images import known_image
from load_doctor.tools.launchers.launch import Site

STAGE = Stage.PATH
CODES = {
    "model-not-mounted": "The model's path lies in none of the container's mounts.",
    "container-without-gpus": "A CUDA image is started without GPUs.",
    "container-unreachable": "The engine does not listen where the container is reached.",
    "probe-too-impatient": "A Kubernetes probe would kill the engine while it loads.",
}
FAST_START, FAST_READ = 60, 2e9
SLOW_START, SLOW_READ = 120, 2e8
"""Seconds for an engine in Python to start, and bytes per second for its weights."""


def check(facts: Facts) -> Iterator[Finding]:
    if facts.form and facts.form.contained and (site := facts.form.site):
        for rule in (_mounts, _gpus, _address, _probe):
            yield from rule(facts, site)


def _mounts(facts: Facts, site: Site) -> Iterator[Finding]:
    model, image = facts.call.get("model") or "", known_image(site.image)
    if facts.form is None or facts.form.sees(model) or model[:1] != "/" or site.mount_of(model):
        return
    on_host = site.kind == "container" and Path(model).exists()
    certain = bool(image and image.published) and not facts.form.launch.earlier
    if not certain and not on_host:
        return
    folder = str(Path(model).parent) if on_host and Path(model).is_file() else model
    changes = [EditLaunch(mounts=[folder])] if on_host else []
    summary = f"Mount {folder} into the container" if on_host else "Mount the model at that path"
    yield Finding(
        code="model-not-mounted",
        family="access",
        confidence="proven" if certain else "likely",
        cause=f"{model} is in none of the {site.kind}'s mounts",
        evidence=[f"{site.kind}: mounts {units.some(m.target for m in site.mounts) or 'nothing'}"],
        fixes=[
            Fix(
                kind="other",
                safety="safe" if changes else "manual",
                summary=summary,
                changes=list(changes),
            )
        ],
    )


def _gpus(facts: Facts, site: Site) -> Iterator[Finding]:
    image = known_image(site.image)
    if site.kind == "container" and site.gpus == 0 and image and image.needs_gpu:
        # A host whose default runtime is NVIDIA's gives GPUs unasked.
        yield Finding(
            code="container-without-gpus",
            family="device",
            confidence="likely",
            cause=f"{site.image} needs a GPU, and the container is given none",
            evidence=["container: no --gpus, --device or NVIDIA runtime"],
            fixes=[
                Fix(
                    kind="other",
                    safety="safe",
                    summary="Give it the GPUs",
                    changes=[EditLaunch(gpus=_ranks(facts))],
                )
            ],
        )


def _ranks(facts: Facts) -> int:
    launch = Launch.of(facts)
    return launch.local_ranks if launch else 1


def _address(facts: Facts, site: Site) -> Iterator[Finding]:
    call, engine, env = facts.call, facts.engine, facts.call.command.env
    if not site.ports or facts.form is None or facts.form.launch.script:
        return
    if any(unknown.what.endswith(("--host", "--port")) for unknown in facts.form.unknown):
        return
    host = call.get("host") or env.get("LLAMA_ARG_HOST") or engine.default_host
    port = str(call.get("port") or env.get("LLAMA_ARG_PORT") or engine.default_port)
    reached = f"{site.kind}: reached on port {units.some(site.ports)}"
    if host in ("127.0.0.1", "localhost"):
        cause = f"The engine listens on {host}, which nothing outside the {site.kind} can reach"
        summary, change = "Listen on all of the container's addresses", call.setting(host="0.0.0.0")
    elif port not in map(str, site.ports):
        first = next(iter(site.ports))
        cause = f"The engine listens on port {port}, and the {site.kind} is reached on {first}"
        summary, change = f"Listen on port {first}", call.setting(port=first)
    else:
        return
    # A proxy in the same pod, or a variable of an unknown image, may make it work.
    certain = site.kind == "container" and known_image(site.image) is not None
    yield Finding(
        code="container-unreachable",
        family="arguments",
        confidence="proven" if certain else "likely",
        severity="error" if certain else "warning",
        cause=cause,
        evidence=[reached],
        fixes=[Fix(kind="args", safety="safe", summary=summary, changes=[change])],
    )


def _probe(facts: Facts, site: Site) -> Iterator[Finding]:
    if site.startup is None:
        return
    files, in_python = facts.checkpoint.files, facts.engine.package is not None
    weights = sum(files[name].size for name in files if name.endswith((".safetensors", ".gguf")))
    least = FAST_START * in_python + weights / FAST_READ
    ample = SLOW_START * in_python + weights / SLOW_READ
    if site.startup < ample:
        wanted = max(600, round(2 * ample, -2))
        summary = f"Let a startup probe wait {wanted:.0f} s"
        yield Finding(
            code="probe-too-impatient",
            family="distributed",
            confidence="likely",
            severity="error" if site.startup < least else "warning",
            cause=f"A probe kills the pod after {site.startup} s, and by estimate it needs "
            f"{least:.0f} to {ample:.0f} s to start",
            evidence=[f"checkpoint: {units.size(weights)} of weights"] if weights else [],
            fixes=[
                Fix(
                    kind="other",
                    safety="safe",
                    summary=summary,
                    changes=[EditLaunch(startup=int(wanted))],
                )
            ],
        )
