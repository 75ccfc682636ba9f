"""Runs in the interpreter that has Ray, never in the doctor's: asks every node what it has.

It reads a request as JSON on standard input, and writes the nodes to the file that it is given.
"""

from __future__ import annotations

import csv
import hashlib
import json
import os
import platform
import socket
import subprocess
import sys
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import Any

SAMPLES = 16
SAMPLE_BYTES = 1 << 20


def digest(path: Path, whole: bool) -> str:
    size, hasher = path.stat().st_size, hashlib.sha256()
    sampled = not whole and size > 2 * SAMPLES * SAMPLE_BYTES
    spread = (part * (size - SAMPLE_BYTES) // (SAMPLES - 1) for part in range(SAMPLES))
    with path.open("rb") as file:
        for offset in spread if sampled else range(0, size, SAMPLE_BYTES):
            file.seek(offset)
            hasher.update(file.read(SAMPLE_BYTES))
    return f"{size} bytes, {'sampled ' * sampled}hash {hasher.hexdigest()[:12]}"


def model_files(request: dict[str, Any]) -> dict[str, str] | None:
    folder = Path(request["model"])
    if request["on_hub"]:
        base = Path(os.environ.get("HF_HOME", "~/.cache/huggingface")).expanduser()
        cache = Path(request["cache"] or os.environ.get("HF_HUB_CACHE", base / "hub"))
        repo, revision = (
            cache / f"models--{request['model'].replace('/', '--')}",
            request["revision"],
        )
        with suppress(OSError):
            revision = (repo / "refs" / revision).read_text().strip()
        folder = repo / "snapshots" / revision
    try:
        paths = [folder] if folder.is_file() else sorted(folder.iterdir())
        read = [path for path in paths if path.suffix in request["suffixes"] and path.is_file()]
        return {path.name: digest(path, request["whole"]) for path in read}
    except OSError:
        return None


def describe(request: dict[str, Any]) -> dict[str, Any]:
    packages, gpus = {"python": platform.python_version()}, []
    for name in request["packages"]:
        with suppress(metadata.PackageNotFoundError):
            packages[name] = metadata.version(name)
    with suppress(OSError, subprocess.SubprocessError):
        asked = ["nvidia-smi", "--query-gpu=name,driver_version", "--format=csv,noheader"]
        listed = subprocess.run(asked, capture_output=True, text=True, timeout=30, check=True)
        gpus = list(csv.reader(listed.stdout.splitlines(), skipinitialspace=True))
    return {
        "host": socket.gethostname(),
        "packages": packages,
        "gpus": [name for name, _ in gpus],
        "driver": gpus[0][1] if gpus else None,
        "interfaces": [name for _, name in socket.if_nameindex()],
        "env": {name: os.environ[name] for name in request["variables"] if name in os.environ},
        "files": model_files(request) if request["model"] else {},
    }


def main() -> None:
    import ray
    from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

    request = json.load(sys.stdin)
    ray.init(address=request["address"], log_to_driver=False, logging_level="ERROR")
    alive = [node for node in ray.nodes() if node["Alive"]]
    alive.sort(key=lambda node: "node:__internal_head__" not in node["Resources"])
    task = ray.remote(num_cpus=0, max_retries=0)(describe)
    places = [NodeAffinitySchedulingStrategy(node["NodeID"], soft=False) for node in alive]
    pending = [task.options(scheduling_strategy=place).remote(request) for place in places]
    ray.wait(pending, num_returns=len(pending), timeout=request["seconds"])
    nodes = []
    for node, reply in zip(alive, pending):  # noqa: B905 (the engine's Python may be 3.9)
        try:
            found = ray.get(reply, timeout=1)
        except ray.exceptions.RayError as error:
            found = {"problem": str(error).strip().splitlines()[-1]}
        offered = int(node["Resources"].get("GPU", 0))
        nodes.append(
            {
                "id": node["NodeID"],
                "ip": node["NodeManagerAddress"],
                "offered_gpus": offered,
                **found,
            }
        )
    Path(sys.argv[1]).write_text(json.dumps(nodes))


if __name__ == "__main__":
    main()
