"""What each node of a Ray cluster has, read by a probe in the interpreter that has Ray."""

import json
import socket
import subprocess
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

from pydantic import BaseModel, TypeAdapter

from load_doctor.tools.checkpoint.source import WEIGHT_SUFFIXES, Source
from load_doctor.tools.domain.command import Command
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.engines.invocation import Invocation
from load_doctor.tools.host.environment import Environment, read_environment

PROBE_SECONDS = 120
DEEP_SECONDS = 3600
PACKAGES = (
    *("vllm", "sglang", "torch", "transformers", "ray", "triton", "flashinfer-python"),
    *("nvidia-nccl-cu12", "nvidia-nccl-cu13"),
)
VARIABLES = ("NCCL_SOCKET_IFNAME", "GLOO_SOCKET_IFNAME", "NCCL_IB_DISABLE", "VLLM_HOST_IP")


class Node(BaseModel, frozen=True):
    id: str
    ip: str
    offered_gpus: int = 0
    """What Ray may schedule there."""
    problem: str | None = None
    """Why the node gave no answer."""
    host: str = ""
    packages: dict[str, str] = {}
    gpus: list[str] = []
    driver: str | None = None
    interfaces: list[str] = []
    env: dict[str, str] = {}
    files: dict[str, str] | None = None
    """The model's files, each with its size and hash. None where the model is not there."""

    @property
    def name(self) -> str:
        return f"node {self.ip} ({self.id[:6]})"


def read_nodes(
    address: str, call: Invocation, environment: Environment, source: Source, deep: bool
) -> tuple[Node, ...]:
    """The head first. Joins the cluster as a driver, and starts nothing but one task per node."""
    python, seconds = (
        _python_with_ray(call.command, environment),
        DEEP_SECONDS if deep else PROBE_SECONDS,
    )
    _require_listener(address)
    request = {
        "address": address,
        "model": "" if source.problem == "opaque" else source.reference,
        "on_hub": source.repo is not None,
        "revision": call.get("revision") or "main",
        "cache": call.get("download_dir"),
        "suffixes": [*WEIGHT_SUFFIXES, ".json", ".model", ".py"],
        "whole": deep,
        "packages": PACKAGES,
        "variables": VARIABLES,
        "seconds": seconds,
    }
    # Ray puts the driver's folder on every worker's path, so the probe runs from an empty one.
    with tempfile.TemporaryDirectory() as folder:
        probe, reply = Path(folder, "doctor_probe.py"), Path(folder, "nodes.json")
        probe.write_bytes(Path(__file__).with_name("node_probe.py").read_bytes())
        try:
            done = subprocess.run(
                [python, probe, reply],
                input=json.dumps(request),
                capture_output=True,
                text=True,
                cwd=folder,
                env=call.command.environ(),
                timeout=seconds + PROBE_SECONDS,
            )
        except subprocess.TimeoutExpired as error:
            raise DoctorError(f"the Ray cluster at {address} did not answer in time") from error
        if not reply.exists():
            reason = " ".join(done.stderr.rpartition("Error: ")[2].split())[:400]
            raise DoctorError(f"cannot join the Ray cluster at {address}: {reason}")
        return TypeAdapter(tuple[Node, ...]).validate_json(reply.read_bytes())


def _python_with_ray(command: Command, environment: Environment) -> Path:
    if not environment.version("ray"):
        environment = read_environment(command.model_copy(update={"argv": ["ray"]}), 0, "ray")
    if environment.python is None:
        raise DoctorError("--ray needs Ray in the engine's environment, or `ray` on the PATH")
    return environment.python


def _require_listener(address: str) -> None:
    """Fails fast: ray.init retries for minutes, and starts a new cluster for `local`."""
    if address == "auto":
        return
    try:
        parts = urlsplit(address if "://" in address else f"//{address}")
        if not parts.hostname or not parts.port:
            raise ValueError(address)
        socket.create_connection((parts.hostname, parts.port), timeout=5).close()
    except ValueError as error:
        raise DoctorError(f"--ray takes HOST:PORT or auto, not {address!r}") from error
    except OSError as error:
        raise DoctorError(
            f"no Ray cluster answers at {address}: {error.strerror or error}"
        ) from error
