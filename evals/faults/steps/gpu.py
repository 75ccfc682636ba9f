"""Steps that need a real GPU."""

import os
import subprocess

from load_doctor.evals.faults.stage import Scene
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.host.gpu import read_gpus

_NEIGHBOUR = """
import sys, torch
free, _ = torch.cuda.mem_get_info()
held = torch.empty(int(free * float(sys.argv[1])), dtype=torch.uint8, device="cuda")
print("holding", flush=True)
sys.stdin.read()
"""


def one_gpu(scene: Scene) -> None:
    """Give the launch the first NVIDIA GPU alone. Without one the case is skipped."""
    if not read_gpus("0", "PCI_BUS_ID").visible:
        raise DoctorError("this case needs an NVIDIA GPU, and a CUDA build of the engine")
    scene.env |= {"CUDA_VISIBLE_DEVICES": "0", "CUDA_DEVICE_ORDER": "PCI_BUS_ID"}
    # A cached kernel would hide a broken compiler.
    for name in ("TRITON_CACHE_DIR", "TORCHINDUCTOR_CACHE_DIR", "VLLM_CACHE_ROOT"):
        scene.env[name] = str(scene.work.parent / name.lower())


def hold_gpu_memory(scene: Scene, share: float) -> None:
    """Start a neighbour that holds this share of the free memory until its input is closed."""
    command = [str(scene.installation / "bin/python"), "-c", _NEIGHBOUR, str(share)]
    pipe, env = subprocess.PIPE, os.environ | scene.env
    neighbour = scene.held.enter_context(
        subprocess.Popen(command, stdin=pipe, stdout=pipe, env=env)
    )
    if not (neighbour.stdout and neighbour.stdout.readline()):
        raise DoctorError("the engine's torch could not allocate memory on the GPU")


def shadow_library(scene: Scene, name: str) -> None:
    """Put an empty file of that name first on LD_LIBRARY_PATH."""
    (folder := scene.work / "stubs").mkdir()
    (folder / name).touch()
    rest = filter(None, [os.environ.get("LD_LIBRARY_PATH")])
    scene.env["LD_LIBRARY_PATH"] = os.pathsep.join([str(folder), *rest])
