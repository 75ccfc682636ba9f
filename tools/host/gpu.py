"""The GPUs that a command would see, in the order in which it would number them."""

import ctypes
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

VARIABLE = "CUDA_VISIBLE_DEVICES"


@dataclass(frozen=True)
class Gpu:
    index: int
    """As nvidia-smi numbers it, or HIP for an AMD GPU."""
    name: str
    total: int
    free: int
    capability: int | None = None
    """80 for compute capability 8.0. None for an AMD GPU."""
    uuid: str = ""
    holders: tuple[tuple[int, int], ...] = ()
    """Other processes on it, as (pid, bytes)."""
    vendor: Literal["nvidia", "amd"] = "nvidia"

    @property
    def is_linked(self) -> bool:
        """Whether it is of the kind that NVSwitch or Infinity Fabric joins, and not PCIe alone."""
        return self.capability in (80, 90, 100, 103) if self.capability else self.total > 60 << 30

    @property
    def has_fp8(self) -> bool:
        return "MI3" in self.name if self.vendor == "amd" else (self.capability or 0) >= 89


@dataclass(frozen=True)
class Gpus:
    visible: tuple[Gpu, ...] = ()
    installed: int = 0
    driver: str | None = None
    cuda: tuple[int, int] | None = None
    """The newest CUDA that the driver supports."""
    problem: str | None = None
    """The management library's error, when a driver is installed but does not answer."""
    unreadable: tuple[str, ...] = ()
    """For each GPU that does not answer, its number and the error."""
    order_is_guessed: bool = False
    """Whether the runtime may number the GPUs differently, so that others are in use."""
    chosen_by: str = VARIABLE
    """The variable or flag that selects the visible ones."""


def read_gpus(listed: str | None, order: str | None = None) -> Gpus:
    """The NVIDIA GPUs, given the values of CUDA_VISIBLE_DEVICES and CUDA_DEVICE_ORDER."""
    try:
        ctypes.CDLL("libnvidia-ml.so.1")
    except OSError:
        return Gpus()
    import pynvml

    every, unreadable = [], []
    try:
        pynvml.nvmlInit()
        count, cuda = pynvml.nvmlDeviceGetCount(), pynvml.nvmlSystemGetCudaDriverVersion()
        driver = pynvml.nvmlSystemGetDriverVersion()
        for index in range(count):
            try:
                every.append(_read(pynvml, index))
            except pynvml.NVMLError as error:
                unreadable.append(f"gpu{index}: {error}")
    except pynvml.NVMLError as error:
        return Gpus(problem=str(error))
    finally:
        with suppress(pynvml.NVMLError):
            pynvml.nvmlShutdown()
    if unreadable and not every:
        return Gpus(problem=unreadable[0])
    # NVML numbers by PCI address. CUDA puts the fastest first, by a rule that it does not publish.
    reordered = order != "PCI_BUS_ID" and len({gpu.name for gpu in every}) > 1
    if reordered:
        every.sort(key=lambda gpu: (-(gpu.capability or 0), -gpu.total))
    by_uuid = (listed or "").startswith(("GPU-", "MIG-"))
    return Gpus(
        select(every, listed),
        len(every),
        driver,
        (cuda // 1000, cuda % 1000 // 10),
        unreadable=tuple(unreadable),
        order_is_guessed=(reordered or bool(unreadable)) and not by_uuid,
    )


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


def select(gpus: Sequence[Gpu], listed: str | None) -> tuple[Gpu, ...]:
    """As CUDA and HIP read their variables: numbers or UUID prefixes, up to the first invalid one.

    `gpus` are in the runtime's order. One that could not be read leaves a gap in the numbers.
    """
    if listed is None:
        return tuple(gpus)
    numbered = dict(zip(sorted(gpu.index for gpu in gpus), gpus, strict=True))
    chosen: list[Gpu] = []
    for entry in (part.strip() for part in listed.split(",")):
        if entry.startswith("MIG-") and gpus:
            matches = [Gpu(len(chosen), f"{gpus[0].name} (MIG)", 0, 0, gpus[0].capability, entry)]
        elif entry.startswith("GPU-"):
            matches = [gpu for gpu in gpus if gpu.uuid.startswith(entry)]
        else:
            matches = [gpu for n, gpu in numbered.items() if entry.isdecimal() and n == int(entry)]
        if len(matches) != 1:
            break
        if matches[0] in chosen:
            return ()
        chosen += matches
    return tuple(chosen)
