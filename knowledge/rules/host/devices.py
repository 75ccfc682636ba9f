"""The driver, the visible GPUs, shared memory and the cgroup memory limit."""

import re
from collections.abc import Iterator

from load_doctor.knowledge.operators.launch import give_shared_memory
from load_doctor.knowledge.operators.layout import expose_gpus
from load_doctor.knowledge.operators.options import edit_variables
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.verdict import advice, verdict
from load_doctor.knowledge.sizing.launch import GIB, Launch
from load_doctor.tools.domain.findings import Finding
from load_doctor.tools.facts import Facts
from load_doctor.tools.units import counted, size

STAGE = Stage.HOST
CODES = {
    "no-gpu": "The engine is built for CUDA and can see no GPU.",
    "gpu-unreadable": "One of several GPUs does not answer the driver.",
    "driver-too-old": "torch is built for a newer CUDA than the driver supports.",
    "torch-build": "The installed torch has no kernels for this GPU.",
    "shm-too-small": "/dev/shm cannot hold the queues between the engine's processes.",
    "cgroup-too-small": "The container's memory limit is below what the engine's processes take.",
}
QUEUE = 240 << 20
"""The largest ring buffer between vLLM's processes."""
PROCESS = 3 * GIB // 2
_FIRST_DRIVER = {12: 525, 13: 580}


def check(facts: Facts) -> Iterator[Finding]:
    launch = Launch.of(facts)
    if launch is None:
        return
    yield from _host(launch)
    if not facts.machine.here:
        return
    if facts.device == "cpu" or facts.call.get("device") not in (None, "cuda", "auto"):
        return
    yield from _unreadable(facts)
    build = (
        "" if "torch" in facts.environment.moving else facts.environment.text("torch/version.py")
    )
    cuda = re.search(r"^cuda\b.*= (?:None|['\"](\d+)\.(\d+))", build, re.M)
    if not cuda or re.search(r"^xpu\b.*= ['\"]", build, re.M) or launch.leaves_this_host:
        return
    gpus, rocm = facts.machine.gpus, bool(re.search(r"^hip\b.*= ['\"]", build, re.M))
    if gpus.visible and rocm != (gpus.visible[0].vendor == "amd"):
        yield _other_vendor(facts, "ROCm" if rocm else "CUDA" if cuda[1] else "the CPU")
    elif gpus.visible and not rocm:
        yield from _torch(facts, (int(cuda[1]), int(cuda[2])) if cuda[1] else None)
    elif not gpus.visible and (cuda[1] or (rocm and gpus.installed)):
        yield _no_gpu(facts)


def _other_vendor(facts: Facts, built_for: str) -> Finding:
    gpu = facts.machine.gpus.visible[0]
    needed = "ROCm" if gpu.vendor == "amd" else "CUDA"
    cause = f"the installed torch is built for {built_for}, and the {gpu.name} needs {needed}"
    fix = advice("package", f"Install the {needed} build of {facts.engine.title}, or use its image")
    evidence = [f"torch: {facts.environment.version('torch')}", f"gpu{gpu.index}: {gpu.name}"]
    certain = not facts.abilities.plugins
    return verdict("torch-build", "dependency", cause, evidence, [fix], certain=certain)


def _unreadable(facts: Facts) -> Iterator[Finding]:
    if lost := facts.machine.gpus.unreadable:
        cause = f"the driver cannot read {counted(len(lost), 'GPU')}, and the others are checked"
        fix = advice("hardware", "Look for Xid errors in `dmesg`, or select working GPUs by UUID")
        yield verdict("gpu-unreadable", "device", cause, lost, [fix], certain=False)


def _no_gpu(facts: Facts) -> Finding:
    gpus, title = facts.machine.gpus, facts.engine.title
    if gpus.installed:
        name = gpus.chosen_by
        value = facts.variables.get(name, facts.call.value(name))
        cause = f"{name} hides every one of this host's {gpus.installed} GPUs"
        evidence = [f"{'command' if name.startswith('--') else 'variable'}: {value!r}"]
        # The UUIDs of AMD GPUs are not read.
        unmatched = gpus.cuda is None and gpus.order_is_guessed and "GPU-" in (value or "")
        certain = not (gpus.unreadable or unmatched)
        return verdict("no-gpu", "device", cause, evidence, expose_gpus(facts, 1), certain=certain)
    if gpus.problem:
        fix = advice("hardware", "Make `nvidia-smi` work: after a driver update, restart the host")
        cause = "the NVIDIA driver is installed and does not answer"
        return verdict("no-gpu", "device", cause, [f"NVML: {gpus.problem}"], [fix])
    fix = advice(
        "hardware", "Install the NVIDIA driver, give the container `--gpus all`, or use a CPU build"
    )
    cause = f"this {title} is built for CUDA, and no NVIDIA driver is visible"
    # Plugins bring other accelerators, and Jetson boards have CUDA without NVML.
    certain = not facts.abilities.plugins and facts.machine.processor == "x86_64"
    return verdict("no-gpu", "device", cause, ["NVML: no library"], [fix], certain=certain)


def _torch(facts: Facts, cuda: tuple[int, int] | None) -> Iterator[Finding]:
    gpus, torch = facts.machine.gpus, f"torch: {facts.environment.version('torch')}"
    reinstall = f"Install {facts.engine.title} with a torch that is built for"
    if cuda is None:
        fix = advice("package", f"{reinstall} CUDA")
        cause = "the installed torch is built without CUDA"
        yield verdict(
            "torch-build", "dependency", cause, [torch], [fix], certain=not facts.abilities.plugins
        )
        return
    evidence = [f"{torch}, for CUDA {cuda[0]}.{cuda[1]}", f"driver: {gpus.driver}"]
    # CUDA's minor version compatibility means that only the major version matters.
    if gpus.cuda and cuda[0] > gpus.cuda[0]:
        environ = facts.variables
        bridged = "compat" in environ.get("LD_LIBRARY_PATH", "") or any(
            re.search("CUDA_COMPAT|^CUDA_VERSION$", name) for name in environ
        )
        first = _FIRST_DRIVER.get(cuda[0])
        newer = f"version {first} or later" if first else "a newer one"
        fixes = [
            advice("hardware", f"Update the NVIDIA driver to {newer}"),
            advice("package", f"{reinstall} CUDA {gpus.cuda[0]}"),
        ]
        supported = ".".join(map(str, gpus.cuda))
        cause = f"the installed torch needs CUDA {cuda[0]}, and the driver supports {supported}"
        yield verdict("driver-too-old", "device", cause, evidence, fixes, certain=not bridged)
    elif cuda[0] >= 13 and (gpus.visible[0].capability or 75) < 75:
        fix = advice("package", f"{reinstall} CUDA 12")
        cause = f"CUDA {cuda[0]} no longer supports the {gpus.visible[0].name}"
        certain = not gpus.order_is_guessed
        yield verdict("torch-build", "device", cause, evidence, [fix], certain=certain)


def _host(launch: Launch) -> Iterator[Finding]:
    facts, ranks = launch.facts, launch.local_ranks
    free, limit = facts.machine.shm_free, facts.machine.cgroup_limit
    single = "VLLM_ENABLE_V1_MULTIPROCESSING"
    multiprocess = launch.on_cpu and facts.variables.get(single, "1") == "1"
    in_shm = launch.traits.queues_in_shm
    if free is not None and free < QUEUE and (ranks > 1 or (in_shm and multiprocess)):
        fixes = [advice("hardware", "Start the container with `--shm-size 16g` or `--ipc host`")]
        if ranks == 1:
            summary = f"Set {single}=0: the worker runs without its own thread binding, and slower"
            fixes.insert(0, edit_variables(summary, {single: "0"}, "tradeoff"))
        if enlarged := give_shared_memory(facts, max(2, ranks)):
            fixes = [*enlarged, *fixes[:-1]]
        cause = f"the engine's processes talk through /dev/shm, which has only {size(free)} free"
        queues = launch.layout.tp * launch.layout.pp > 1 or multiprocess
        certain = in_shm and launch.traits.current and queues and not launch.leaves_this_host
        yield verdict(
            "shm-too-small", "distributed", cause, [f"queue: {size(QUEUE)}"], fixes, certain=certain
        )
    if limit and limit < PROCESS * (ranks + 1) and not launch.on_cpu:
        cause = f"the container may use {size(limit)} of host memory, and may be killed for more"
        evidence = [f"estimate: {size(PROCESS)} for each of {ranks + 1} processes"]
        fix = advice("hardware", "Raise the container's memory limit")
        yield verdict("cgroup-too-small", "memory", cause, evidence, [fix], certain=False)
