"""The NVIDIA GPUs that a command would see, through NVML."""

import ctypes
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Gpu:
    index: int
    name: str
    total: int
    free: int
    capability: int | None = None
    """80 for compute capability 8.0."""
    uuid: str = ""
    holders: tuple[tuple[int, int], ...] = ()
    """Other processes on it, as (pid, bytes)."""


@dataclass(frozen=True)
class Gpus:
    visible: tuple[Gpu, ...] = ()
    installed: int = 0
    driver: str | None = None
    cuda: tuple[int, int] | None = None
    """The newest CUDA that the driver supports."""
    problem: str | None = None
    """NVML's error, when a driver is installed but does not answer."""


def read_gpus(cuda_visible_devices: str | None) -> Gpus:
    try:
        ctypes.CDLL("libnvidia-ml.so.1")
    except OSError:
        return Gpus()
    import pynvml

    try:
        pynvml.nvmlInit()
        every = [_read(pynvml, index) for index in range(pynvml.nvmlDeviceGetCount())]
        cuda = pynvml.nvmlSystemGetCudaDriverVersion()
        return Gpus(
            select(every, cuda_visible_devices),
            len(every),
            pynvml.nvmlSystemGetDriverVersion(),
            (cuda // 1000, cuda % 1000 // 10),
        )
    except pynvml.NVMLError as error:
        return Gpus(problem=str(error))
    finally:
        with suppress(pynvml.NVMLError):
            pynvml.nvmlShutdown()


def _read(nvml: Any, index: int) -> Gpu:
    handle = nvml.nvmlDeviceGetHandleByIndex(index)
    major, minor = nvml.nvmlDeviceGetCudaComputeCapability(handle)
    total = free = 0
    holders: tuple[tuple[int, int], ...] = ()
    # Unified-memory and MIG devices refuse these two queries; a size of 0 means unknown.
    with suppress(nvml.NVMLError):
        memory = nvml.nvmlDeviceGetMemoryInfo(handle)
        total, free = memory.total, memory.free
    with suppress(nvml.NVMLError):
        running = nvml.nvmlDeviceGetComputeRunningProcesses(handle)
        holders = tuple((process.pid, process.usedGpuMemory or 0) for process in running)
    name, uuid = nvml.nvmlDeviceGetName(handle), nvml.nvmlDeviceGetUUID(handle)
    return Gpu(index, name, total, free, major * 10 + minor, uuid, holders)


def select(gpus: Sequence[Gpu], cuda_visible_devices: str | None) -> tuple[Gpu, ...]:
    """As CUDA reads the variable: indices or UUID prefixes, up to the first invalid entry."""
    if cuda_visible_devices is None:
        return tuple(gpus)
    chosen: list[Gpu] = []
    for entry in (part.strip() for part in cuda_visible_devices.split(",")):
        if entry.startswith("MIG-") and gpus:
            matches = [Gpu(len(chosen), f"{gpus[0].name} (MIG)", 0, 0, gpus[0].capability, entry)]
        elif entry.startswith("GPU-"):
            matches = [gpu for gpu in gpus if gpu.uuid.startswith(entry)]
        else:
            matches = [gpu for gpu in gpus if entry.isdecimal() and gpu.index == int(entry)]
        if len(matches) != 1:
            break
        if matches[0] in chosen:
            return ()
        chosen += matches
    return tuple(chosen)
