"""A container or a pod that lacks a mount, a GPU, a port or time that its engine needs."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from load_doctor.knowledge.operators.launch import extend_startup_probe, give_gpus, mount
from load_doctor.knowledge.operators.options import edit_settings
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.verdict import advice, finding, verdict
from load_doctor.knowledge.sizing.launch import Launch
from load_doctor.tools import units
from load_doctor.tools.domain.findings import Finding
from load_doctor.tools.facts import Facts

if TYPE_CHECKING:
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
    model, image = facts.call.get("model") or "", facts.form and facts.form.image
    if facts.form is None or facts.form.sees(model) or model[:1] != "/" or site.mount_of(model):
        return
    on_host = site.kind == "container" and facts.exists(model)
    certain = bool(image and image.published) and not facts.form.launch.earlier
    if not certain and not on_host:
        return
    folder = str(Path(model).parent) if on_host and facts.is_file(model) else model
    yield finding(
        "model-not-mounted",
        "access",
        f"{model} is in none of the {site.kind}'s mounts",
        [f"{site.kind}: mounts {units.some(m.target for m in site.mounts) or 'nothing'}"],
        mount(folder) if on_host else [advice("other", "Mount the model at that path")],
        confidence="proven" if certain else "likely",
    )


def _gpus(facts: Facts, site: Site) -> Iterator[Finding]:
    image = facts.form and facts.form.image
    if site.kind == "container" and site.gpus == 0 and image and image.needs_gpu:
        cause, launch = (
            f"{site.image} needs a GPU, and the container is given none",
            Launch.of(facts),
        )
        evidence = ["container: no --gpus, --device or NVIDIA runtime"]
        fixes = give_gpus(launch.local_ranks if launch else 1)
        # Only likely: if NVIDIA's runtime is the host's default, every container gets the GPUs.
        yield finding(
            "container-without-gpus", "device", cause, evidence, fixes, confidence="likely"
        )


def _address(facts: Facts, site: Site) -> Iterator[Finding]:
    call, engine, env = facts.call, facts.engine, facts.call.command.env
    if not site.ports or facts.form is None or facts.form.launch.script:
        return
    if facts.form.launch.partial or not engine.server.default_port:
        return
    if any(unknown.what.endswith(("--host", "--port")) for unknown in facts.form.unknown):
        return
    host = call.get("host") or env.get("LLAMA_ARG_HOST") or engine.server.default_host
    port = str(call.get("port") or env.get("LLAMA_ARG_PORT") or engine.server.default_port)
    reached = f"{site.kind}: reached on port {units.some(site.ports)}"
    if host in ("127.0.0.1", "localhost"):
        cause = f"The engine listens on {host}, which nothing outside the {site.kind} can reach"
        fix = edit_settings(facts, "Listen on all of the container's addresses", host="0.0.0.0")
    elif port not in map(str, site.ports):
        first = next(iter(site.ports))
        cause = f"The engine listens on port {port}, and the {site.kind} is reached on {first}"
        fix = edit_settings(facts, f"Listen on port {first}", port=first)
    else:
        return
    # A proxy in the same pod, or a variable of an unknown image, may make it work.
    certain = site.kind == "container" and facts.form.image is not None
    certain = certain and (not site.on_network or host in ("127.0.0.1", "localhost"))
    yield verdict("container-unreachable", "arguments", cause, [reached], [fix], certain=certain)


def _probe(facts: Facts, site: Site) -> Iterator[Finding]:
    if site.startup is None:
        return
    files, in_python = facts.checkpoint.files, facts.engine.package is not None
    weights = sum(files[name].size for name in files if name.endswith((".safetensors", ".gguf")))
    least = FAST_START * in_python + weights / FAST_READ
    ample = SLOW_START * in_python + weights / SLOW_READ
    if site.startup < ample:
        yield finding(
            "probe-too-impatient",
            "distributed",
            f"A probe kills the pod after {site.startup} s, and by estimate it needs "
            f"{least:.0f} to {ample:.0f} s to start",
            [f"checkpoint: {units.size(weights)} of weights"] if weights else [],
            extend_startup_probe(facts, int(max(600, round(2 * ample, -2)))),
            confidence="likely",
            severity="error" if site.startup < least else "warning",
        )
