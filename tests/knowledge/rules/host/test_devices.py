"""Drivers, GPUs and containers are simulated."""

import platform
from dataclasses import replace

import pytest

from load_doctor.knowledge.rules.host import devices
from load_doctor.tools.host.gpu import Gpus
from tests.support.launches import GIB, SMOL, Trial, host, installed

CUDA_13 = "cuda: Optional[str] = '13.0'\nhip: Optional[str] = None"
CUDA_12 = "cuda = '12.8'\nhip = None"
ROCM, HIP = "cuda = None\nhip = '7.0'", "HIP_VISIBLE_DEVICES"
ONE_LOST = replace(host("A100"), gpus=replace(host("A100").gpus, unreadable=("gpu1: GPU is lost",)))
CPU = {"VLLM_TARGET_DEVICE": "cpu"}
OLD_DRIVER = replace(host("A100"), gpus=replace(host("A100").gpus, cuda=(12, 4)))


@pytest.mark.parametrize(
    ("torch", "machine", "flags", "env", "codes"),
    [
        (CUDA_13, host("A100"), "", {}, []),
        (CUDA_13, OLD_DRIVER, "", {}, ["driver-too-old"]),
        (CUDA_13, OLD_DRIVER, "", {"LD_LIBRARY_PATH": "/cuda/compat"}, ["driver-too-old?"]),
        (CUDA_12, OLD_DRIVER, "", {}, []),
        (CUDA_13, host("V100"), "", {}, ["torch-build"]),
        (CUDA_12, host("V100"), "", {}, []),
        ("cuda = None", host("A100"), "", {}, ["torch-build"]),
        (CUDA_13, host(), "", {}, ["no-gpu"]),
        (CUDA_13, replace(host(), gpus=Gpus(installed=2)), "", {}, ["no-gpu"]),
        (CUDA_13, replace(host(), gpus=Gpus(problem="version mismatch")), "", {}, ["no-gpu"]),
        (CUDA_13, host(), "", CPU, []),
        ("cuda = None\nhip = '7.0'", host(), "", {}, []),
        (CUDA_13, host("MI300X"), "", {}, ["torch-build"]),
        (ROCM, host("MI300X"), "", {}, []),
        (ROCM, host("A100"), "", {}, ["torch-build"]),
        (ROCM, replace(host(), gpus=Gpus(installed=1, chosen_by=HIP)), "", {HIP: ""}, ["no-gpu"]),
        (CUDA_13, host("A100"), "--device-ids 3", {}, ["no-gpu"]),
        (CUDA_13, ONE_LOST, "", {}, ["gpu-unreadable?"]),
        ("", host(), "", {}, []),
        (CUDA_13, "A100", "", {}, []),
        (CUDA_13, host("3xA100", shm_free=64 << 20), "-tp 3", {}, ["shm-too-small"]),
        (CUDA_13, host("3xA100", shm_free=64 << 20), "", {}, []),
        (CUDA_13, host("3xA100", shm_free=GIB), "-tp 3", {}, []),
        (CUDA_13, host(shm_free=64 << 20), "", CPU, ["shm-too-small"]),
        (CUDA_13, host("A100", cgroup_limit=2 * GIB), "", {}, ["cgroup-too-small?"]),
        (CUDA_13, host("A100", cgroup_limit=16 * GIB), "", {}, []),
    ],
)
def test_verdicts(tmp_path, monkeypatch, torch, machine, flags, env, codes):
    monkeypatch.setattr(platform, "machine", lambda: "x86_64")
    for name in ("CUDA_VERSION", "LD_LIBRARY_PATH"):
        monkeypatch.delenv(name, raising=False)
    environment = installed(tmp_path / "site", {"torch-2.14.0": ()}, {"torch/version.py": torch})
    trial = Trial(devices, tmp_path, SMOL, flags, machine, env=env, environment=environment)
    assert trial.codes == codes
