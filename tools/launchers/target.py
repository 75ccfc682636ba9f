"""The machine and the engine's version, as they look from inside a container, a pod or a job."""

from dataclasses import replace

from load_doctor.tools.host.gpu import Gpu, Gpus
from load_doctor.tools.host.machine import Machine
from load_doctor.tools.launchers.containers.images import known_image
from load_doctor.tools.launchers.form import Form
from load_doctor.tools.launchers.launch import Site


def version_at(form: Form | None) -> str | None:
    if form is None or form.site is None or form.installs:
        return None
    if form.abilities:
        return form.abilities.version
    image = known_image(form.site.image)
    return image.version if image else None


def machine_at(site: Site | None, host: Machine) -> Machine:
    """`host` is this machine, or the one that the user described."""
    if site is None:
        return host
    if site.kind != "container" and host.here:
        host = Machine(here=False)
    visible = host.gpus.visible
    if site.gpus and (not visible or site.kind != "container"):
        # Only their number is known, unless the user said what they are.
        like = visible[0] if visible else Gpu(0, f"GPU given to the {site.kind}", 0, 0)
        visible = tuple(replace(like, index=index) for index in range(site.gpus))
    visible = visible[: site.gpus]
    gpus = replace(host.gpus, visible=visible, installed=len(visible)) if visible else Gpus()
    limit = min(filter(None, (site.memory, host.memory_total)), default=None)
    return replace(host, gpus=gpus, cgroup_limit=limit, shm_free=site.shm or host.shm_free)
