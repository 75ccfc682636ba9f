"""The machine, the engine's release and the model, as they are where a launch runs."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from load_doctor.tools.checkpoint.files import CheckpointFile
from load_doctor.tools.checkpoint.hub import Hub
from load_doctor.tools.checkpoint.source import Source, list_folder, nearby
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.host.gpu import Gpu, Gpus
from load_doctor.tools.host.machine import Machine

if TYPE_CHECKING:
    from load_doctor.tools.launchers.form import Form
    from load_doctor.tools.launchers.launch import Site

MOST_GPUS = 4096
exists = os.path.exists  # Unlike Path.exists, it raises for no name, however long.


def runs_here(form: Form | None, model: str, installed: bool) -> bool:
    """A script whose engine and model are both missing here was written for another machine."""
    if form is None or form.site:
        return not (form and form.elsewhere)
    if installed or form.launch.location is None:
        return True
    command = form.command
    absent = Source(model, Hub.of(command.environ()))
    return exists(command.path(model)) or bool(nearby(absent, command))


def inside_allocation(form: Form) -> Form:
    """On a node that Slurm has allocated, a one-node job's engine can be launched right here."""
    site, given = form.site, os.environ.get("SLURM_GPUS_ON_NODE", "0")
    if not (site and site.shares_host and site.machines == 1 and "SLURMD_NODENAME" in os.environ):
        return form
    enough = given.isdecimal() and int(given) >= (site.gpus or 0)
    return replace(form, launch=replace(form.launch, site=None), allocated=True) if enough else form


def machine_at(form: Form | None, host: Machine) -> Machine:
    """`host` is this machine, or the one that the user described."""
    if form is None or (site := form.site) is None:
        return host
    visible, count = host.gpus.visible, form.gpus
    if count and (not visible or form.elsewhere):
        like = visible[0] if visible else _gpu_of(site)
        visible = tuple(replace(like, index=index) for index in range(min(count, MOST_GPUS)))
    visible = visible[:count]
    gpus = replace(host.gpus, visible=visible, installed=len(visible)) if visible else Gpus()
    limit = min(filter(None, (site.memory, host.memory_total)), default=None)
    return replace(host, gpus=gpus, cgroup_limit=limit, shm_free=site.shm or host.shm_free)


def _gpu_of(site: Site) -> Gpu:
    """A cluster names its GPUs freely, so a name that is not known leaves their size open."""
    from load_doctor.tools.host.gpu_models import describe_machine

    if site.gpu_model and not re.search(r"[,+|&]|\dg\.\d", site.gpu_model):
        with suppress(DoctorError):
            return describe_machine(f"1x{site.gpu_model}").gpus.visible[0]
    return Gpu(0, f"GPU given to the {site.kind}", 0, 0)


def source_at(
    form: Form | None, model: str, hub: Hub, here: bool, locate: Callable[[str, Hub], Source]
) -> Source:
    """The model's files. What cannot be seen from this machine is `opaque`, and never absent."""
    unseen = form is not None and not form.sees(model)
    if here and not unseen and not (form and form.contained):
        return locate(model, hub)
    repo = form.hub_id(model) if form else None
    if unseen and not repo:
        return Source(model, hub, problem="opaque", detail="its files cannot be seen from here")
    # The doctor's own HF_HUB_OFFLINE stops look-ups, and the launch's says what it can reach.
    stopped = Hub.of(os.environ).offline
    source = locate(repo or model, replace(hub, offline=stopped or (hub.offline and here)))
    if source.files and (source.file or not source.problem):
        return replace(source, reference=model)
    if source.problem == "gated" or source.problem == "unreachable":
        return source
    if source.problem == "offline" and not (here and hub.offline):
        why = "HF_HUB_OFFLINE is set here, so the Hub was not asked"
    elif not here or repo:
        why = "it is not on this machine" + " or the public Hub" * (source.problem == "not-found")
    elif form and form.site and (folder := _missing_mount(form.site, model)):
        why = f"the mounted folder {folder} is not on this machine"
    else:
        return source
    return Source(model, hub, problem="opaque", detail=why)


def _missing_mount(site: Site, model: str) -> str | None:
    folders = (mount.source for mount in site.mounts if mount.source)
    holding = (folder for folder in folders if Path(model).is_relative_to(folder))
    return next((folder for folder in holding if not exists(folder)), None)


def described_source(path: str, model: str, hub: Hub) -> Source:
    """A model that lies elsewhere, from its config.json or a folder with its small files."""
    given = Path(path).absolute()
    config = given / "config.json" if given.is_dir() else given
    if not config.is_file():
        raise DoctorError(f"--model-config: {config} is not a file")
    beside = list_folder(given) if given.is_dir() else {}
    # An index without its weights would look like a checkpoint with missing shards.
    small = re.compile(r".*(?<!\.index)\.(json|jinja|txt|model)")
    files = {name: entry for name, entry in beside.items() if small.fullmatch(name)}
    files["config.json"] = CheckpointFile(config.stat().st_size, config)
    return Source(model, hub, config.parent, files=files)
