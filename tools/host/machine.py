"""The host: its GPUs, memory, shared memory and ports."""

import errno
import os
import platform
import shutil
import socket
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from load_doctor.tools.host.amd import read_amd_gpus
from load_doctor.tools.host.gpu import VARIABLE, Gpus, read_gpus


@dataclass(frozen=True)
class Machine:
    gpus: Gpus = field(default_factory=Gpus)
    cores: int | None = None
    memory_total: int | None = None
    memory_available: int | None = None
    cgroup_limit: int | None = None
    shm_free: int | None = None
    here: bool = True
    """False for a machine that the user described, of which only the GPUs are known."""
    cpus: tuple[int, ...] = ()
    """The processors that this process may run on."""
    numa_nodes: int | None = None
    processor: str = field(default_factory=platform.machine)


def read_machine(environ: Mapping[str, str]) -> Machine:
    import psutil

    memory, shm = psutil.virtual_memory(), Path("/dev/shm")
    cpus = sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else []
    return Machine(
        gpus=_gpus(environ),
        cores=len(cpus) or os.cpu_count(),
        cpus=tuple(cpus),
        numa_nodes=len(list(Path("/sys/devices/system/node").glob("node[0-9]*"))) or None,
        memory_total=memory.total,
        memory_available=memory.available,
        cgroup_limit=cgroup_limit(),
        shm_free=free_space(shm) if shm.is_dir() else None,
    )


def _gpus(environ: Mapping[str, str]) -> Gpus:
    nvidia = read_gpus(environ.get(VARIABLE), environ.get("CUDA_DEVICE_ORDER"))
    amd = Gpus() if nvidia.installed else read_amd_gpus(environ)
    return amd if amd.installed else nvidia


def cgroup_limit(
    membership: Path = Path("/proc/self/cgroup"), mount: Path = Path("/sys/fs/cgroup")
) -> int | None:
    """The tightest memory limit on this process's cgroup or any above it, v1 or v2."""
    limits: list[int] = []
    for line in membership.read_text().splitlines() if membership.exists() else []:
        _, controllers, name = line.split(":", 2)
        if controllers and "memory" not in controllers.split(","):
            continue
        root, file = (
            (mount / "memory", "memory.limit_in_bytes") if controllers else (mount, "memory.max")
        )
        group = Path(name.lstrip("/"))
        for folder in (group, *group.parents):
            with suppress(OSError, ValueError):
                limits.append(int((root / folder / file).read_text()))
    # cgroup v1 writes "no limit" as a number near 2**63.
    return min((limit for limit in limits if limit < 1 << 60), default=None)


def free_space(path: Path) -> int:
    """Free bytes on the file system of `path`, which need not exist yet."""
    existing = next(p for p in (path.absolute(), *path.absolute().parents) if p.exists())
    return shutil.disk_usage(existing).free


class AddressProblem(NamedTuple):
    in_use: bool
    detail: str
    free_port: int | None = None


def _bind(host: str, port: int) -> int:
    with socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET) as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        probe.bind((host, port))
        return int(probe.getsockname()[1])


def spare_port() -> int:
    return _bind("127.0.0.1", 0)


def address_problem(host: str, port: int) -> AddressProblem | None:
    """Why a server could not listen there. The probe binds for a moment and accepts nothing."""
    try:
        _bind(host, port)
    except OSError as error:
        if error.errno not in (errno.EADDRINUSE, errno.EACCES):
            return AddressProblem(False, error.strerror or str(error))
        detail = _holder(port) if error.errno == errno.EADDRINUSE else "only root may use it"
        first = port + 1 if 1024 <= port < 65000 else 8000
        for candidate in range(first, first + 200):
            with suppress(OSError):
                return AddressProblem(True, detail, _bind(host, candidate))
        return AddressProblem(True, detail)
    return None


def socket_problem(path: Path) -> AddressProblem | None:
    """Why a Unix socket could not be made there. No engine removes an old one."""
    if os.path.lexists(path):
        return AddressProblem(True, "a file of that name exists")
    if not os.access(path.parent, os.W_OK | os.X_OK):
        return AddressProblem(False, f"{path.parent} is no folder that this user may write to")
    return None


def _holder(port: int) -> str:
    import psutil

    with suppress(psutil.Error):
        for connection in psutil.net_connections("tcp"):
            listens = connection.status == psutil.CONN_LISTEN
            if listens and connection.laddr and connection.laddr.port == port and connection.pid:
                return f"{psutil.Process(connection.pid).name()} (pid {connection.pid}) holds it"
    return "another process holds it"
