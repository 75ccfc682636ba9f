"""Keeps the worker away from the network, remote code, the GPUs and other ranks."""

import ipaddress
import os
import socket
import sys
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import nullcontext
from typing import Any

from load_doctor.tools.rehearsal_worker.driver import Unrehearsable

REFUSED = "a rehearsal does not use the network"
disturbances: list[str] = []
"""Failures that the isolation may have caused. Engines hide these, and raise something else."""


def _is_local(host: object) -> bool:
    try:
        return host in (None, "localhost") or ipaddress.ip_address(str(host)).is_loopback
    except ValueError:
        return False


def allow_loopback_only() -> None:
    """Applies to Python's sockets. The process groups, which have their own, are fake."""

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event in ("socket.connect", "socket.sendto"):
            if isinstance(arguments[1], tuple) and not _is_local(arguments[1][0]):
                raise ConnectionRefusedError(REFUSED)
        elif event in ("socket.getaddrinfo", "socket.gethostbyname") and not _is_local(
            arguments[0]
        ):
            raise socket.gaierror(REFUSED)

    bind = socket.socket.bind

    def bind_locally(self: socket.socket, address: Any) -> None:
        # Engines bind to all addresses just to find a free port.
        if isinstance(address, tuple):
            address = ("::1" if self.family == socket.AF_INET6 else "127.0.0.1", *address[1:])
        bind(self, address)

    sys.addaudithook(audit)
    socket.socket.bind = bind_locally  # type: ignore[method-assign,assignment]


def forbid_remote_code() -> None:
    """Engines sometimes trust remote code unasked. Transformers runs it from this folder."""
    folder = os.environ["HF_MODULES_CACHE"]

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "exec" and getattr(arguments[0], "co_filename", "").startswith(folder):
            raise Unrehearsable("it needs the checkpoint's own code")

    sys.addaudithook(audit)


def run_thread_pools_inline() -> None:
    """Torch modes hold for one thread, so a copy made in another would go unrecorded."""

    def submit(pool: object, function: Any, /, *args: Any, **kwargs: Any) -> "Future[Any]":
        future: Future[Any] = Future()
        future.set_result(function(*args, **kwargs))
        return future

    ThreadPoolExecutor.submit = submit  # type: ignore[method-assign]


class _Inert:
    """Replaces a CUDA stream or event, whose creation would allocate a context on the GPU."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        pass

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return lambda *args, **kwargs: None


def _answering(value: object) -> Callable[..., object]:
    return lambda *args, **kwargs: value


def keep_off_the_gpu() -> None:
    """The engine may ask what kind of GPU there is, since it picks its kernels by that."""
    import torch

    if not torch.cuda.is_available():
        return
    properties, count = torch.cuda.get_device_properties(0), torch.cuda.device_count()
    # That started the driver, which takes no GPU memory. CUDA cannot be used in a process that is
    # forked afterwards, so from here on nothing can allocate there, whatever the engine tries.
    if child := os.fork():
        os.waitpid(child, 0)
        sys.exit()

    def deny() -> None:
        disturbances.append("the engine tried to use the GPU")
        raise RuntimeError("Cannot re-initialize CUDA in a rehearsal")

    torch.cuda._lazy_init = deny
    answers = {
        "is_available": True,
        "get_device_properties": properties,
        "device_count": count,
        "current_device": 0,
        "current_device_index": 0,
        "current_stream": _Inert(),
        "is_current_stream_capturing": False,
        **dict.fromkeys(("device_index", "stream"), nullcontext()),
        **dict.fromkeys(("set_device", "set_device_index", "synchronize", "empty_cache")),
    }
    for module in (torch.cuda, getattr(torch, "accelerator", None)):
        for name in answers.keys() & dir(module):
            setattr(module, name, _answering(answers[name]))
    torch.cuda.Stream = torch.cuda.Event = _Inert


def join_fake_world(rank: int, size: int, coordinator: Any) -> None:
    """Become one rank of many with no peers. `coordinator` is the engine's GroupCoordinator."""
    import inspect

    import torch.distributed as dist
    from torch.testing._internal.distributed.fake_pg import FakeStore

    dist.init_process_group("fake", rank=rank, world_size=size, store=FakeStore())
    new_group, create = dist.new_group, coordinator.__init__
    dist.new_group = lambda ranks=None, *_, **__: new_group(ranks, backend="fake")

    def without_communicators(*args: Any, **kwargs: Any) -> None:
        call = inspect.signature(create).bind(*args, **kwargs)
        call.arguments.update({name: False for name in call.arguments if name.startswith("use_")})
        create(*call.args, **call.kwargs)

    coordinator.__init__ = without_communicators
