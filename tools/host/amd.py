"""The AMD GPUs that a command would see, from amd-smi's JSON."""

import json
import shutil
import subprocess
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any

from load_doctor.tools.host.gpu import VARIABLE, Gpu, Gpus, select

SECONDS = 20
FRESH_SECONDS = 5
_UNITS = {"B": 1, "KB": 1 << 10, "MB": 1 << 20, "GB": 1 << 30}
_HIP, _ROCR = "HIP_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES"


def read_amd_gpus(environ: Mapping[str, str]) -> Gpus:
    search = f"{environ.get('PATH', '')}:{environ.get('ROCM_PATH', '/opt/rocm')}/bin"
    if not (program := shutil.which("amd-smi", path=search)):
        return Gpus()
    # Each reading starts three programs, and a repair reads the machine for every candidate.
    found = _read(program, int(time.monotonic() // FRESH_SECONDS))
    # The ROCm runtime filters first, and HIP numbers what is left. HIP also reads CUDA's variable.
    exposed = select(found.visible, environ.get(_ROCR))
    exposed = tuple(replace(gpu, index=index) for index, gpu in enumerate(exposed))
    variable = next((name for name in (_HIP, VARIABLE) if name in environ), None)
    visible = select(exposed, environ[variable] if variable else None)
    by_rocr = len(exposed) < found.installed and len(visible) == len(exposed)
    # A ROCR variable may name UUIDs in a form that amd-smi does not print.
    guessed = found.order_is_guessed or "GPU-" in environ.get(_ROCR, "")
    chosen_by = _ROCR if by_rocr else variable or _HIP
    return replace(found, visible=visible, chosen_by=chosen_by, order_is_guessed=guessed)


@lru_cache(1)
def _read(program: str, moment: int) -> Gpus:
    failures = (OSError, ValueError, subprocess.SubprocessError)
    try:
        cards = _ask(program, "static", "--asic", "--vram", "--driver")
    except failures:
        return Gpus(problem="amd-smi lists no GPU")
    usage: dict[int, Any] = {}
    numbers: dict[int, Any] = {}
    with suppress(*failures):
        usage = _ask(program, "metric", "--mem-usage")
    # amd-smi numbers by PCI address and HIP does not. `list -e` has the mapping from ROCm 6.4.
    with suppress(*failures):
        numbers = {n: entry.get("hip_id") for n, entry in _ask(program, "list", "-e").items()}
    mapped = all(type(numbers.get(number)) is int for number in cards)
    every = [_gpu(numbers[n] if mapped else n, card, usage.get(n)) for n, card in cards.items()]
    alike = len({(gpu.name, gpu.free >> 30) for gpu in every}) <= 1
    driver = next((_at(card, "driver", "version") for card in cards.values()), None)
    return Gpus(
        tuple(sorted(every, key=lambda gpu: gpu.index)),
        len(every),
        driver and str(driver),
        order_is_guessed=not (mapped or alike),
    )


def _ask(program: str, *words: str) -> dict[int, Any]:
    """Each GPU's entry. ROCm 7 wraps the list in `gpu_data`."""
    command = [program, *words, "--json"]
    done = subprocess.run(
        command, capture_output=True, stdin=subprocess.DEVNULL, timeout=SECONDS, check=True
    )
    data = json.loads(done.stdout)
    entries = data.get("gpu_data") if isinstance(data, dict) else data
    if not isinstance(entries, list):
        raise ValueError("no list of GPUs")
    return {entry["gpu"]: entry for entry in entries if type(_at(entry, "gpu")) is int}


def _gpu(index: int, card: Any, usage: Any) -> Gpu:
    total = _size(_at(usage, "mem_usage", "total_vram")) or _size(_at(card, "vram", "size"))
    free = total - _size(_at(usage, "mem_usage", "used_vram"))
    # An APU's small carve-out is not its limit: it also draws on the host's memory.
    if total <= 4 << 30:
        total = free = 0
    return Gpu(index, str(_at(card, "asic", "market_name") or "AMD GPU"), total, free, vendor="amd")


def _at(data: Any, *keys: str) -> Any:
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def _size(stated: Any) -> int:
    """0 for "N/A". Early releases give a bare number of mebibytes."""
    value = stated.get("value") if isinstance(stated, dict) else stated
    unit = _UNITS.get(str(_at(stated, "unit")), 1 << 20)
    return int(str(value)) * unit if str(value).isdecimal() else 0
