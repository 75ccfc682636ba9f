"""NVML is simulated: these tests show how its answers are read, not that a driver gives them."""

import ctypes
from types import SimpleNamespace

import pynvml
import pytest

from load_doctor.tools.host.gpu import Gpu, Gpus, read_gpus, select

GIB = 1 << 30
THREE = [Gpu(i, "A100", GIB, GIB, 80, f"GPU-{name}") for i, name in enumerate(["aa", "ab", "cc"])]


def refuse(code):
    def call(*_):
        raise pynvml.NVMLError(code)

    return call


@pytest.fixture
def nvml(monkeypatch):
    def answer(**functions):
        for name, function in functions.items():
            assert hasattr(pynvml, f"nvml{name}")
            monkeypatch.setattr(pynvml, f"nvml{name}", function)

    monkeypatch.setattr(ctypes, "CDLL", lambda name: None)
    answer(
        Init=lambda: None,
        Shutdown=lambda: None,
        DeviceGetCount=lambda: 2,
        SystemGetCudaDriverVersion=lambda: 12040,
        SystemGetDriverVersion=lambda: "550.54.15",
        DeviceGetHandleByIndex=lambda index: index,
        DeviceGetCudaComputeCapability=lambda _: (8, 9),
        DeviceGetMemoryInfo=lambda i: SimpleNamespace(total=24 * GIB, free=(24 - 10 * i) * GIB),
        DeviceGetComputeRunningProcesses=lambda i: (
            i * [SimpleNamespace(pid=77, usedGpuMemory=10 * GIB)]
        ),
        DeviceGetName=lambda _: "NVIDIA L4",
        DeviceGetUUID=lambda i: f"GPU-{i}",
    )
    return answer


def test_reads_the_visible_gpus(nvml):
    second = Gpu(1, "NVIDIA L4", 24 * GIB, 14 * GIB, 89, "GPU-1", ((77, 10 * GIB),))
    assert read_gpus("1") == Gpus((second,), 2, "550.54.15", (12, 4))


def test_a_gpu_that_does_not_answer_hides_no_other(nvml):
    nvml(DeviceGetHandleByIndex=lambda i: i or refuse(pynvml.NVML_ERROR_GPU_IS_LOST)())
    gpus = read_gpus(None)
    assert ([gpu.index for gpu in gpus.visible], gpus.problem) == ([1], None)
    assert gpus.unreadable == ("gpu0: GPU is lost",)


@pytest.mark.parametrize(
    ("listed", "order", "names", "guessed"),
    [
        (None, None, ["H100", "T4"], True),
        ("0", None, ["H100"], True),
        ("0", "PCI_BUS_ID", ["T4"], False),
        ("GPU-0", None, ["T4"], False),
    ],
)
def test_cuda_puts_the_fastest_first(nvml, listed, order, names, guessed):
    nvml(
        DeviceGetName=lambda i: ("T4", "H100")[i],
        DeviceGetCudaComputeCapability=lambda i: ((7, 5), (9, 0))[i],
    )
    gpus = read_gpus(listed, order)
    assert ([gpu.name for gpu in gpus.visible], gpus.order_is_guessed) == (names, guessed)


def test_unified_memory_has_no_size(nvml):
    nvml(DeviceGetMemoryInfo=refuse(pynvml.NVML_ERROR_NOT_SUPPORTED))
    assert [gpu.total for gpu in read_gpus(None).visible] == [0, 0]


@pytest.mark.parametrize("call", ["Init", "DeviceGetCount"])
def test_a_broken_driver_is_a_stated_problem(nvml, call):
    nvml(**{call: refuse(pynvml.NVML_ERROR_DRIVER_NOT_LOADED)})
    assert read_gpus(None) == Gpus(problem="Driver Not Loaded")


def test_no_driver_is_no_problem(monkeypatch):
    def absent(name):
        raise OSError(name)

    monkeypatch.setattr(ctypes, "CDLL", absent)
    assert read_gpus(None) == Gpus()


@pytest.mark.parametrize(
    ("variable", "indices"),
    [
        (None, [0, 1, 2]),
        ("", []),
        ("-1", []),
        ("2, 0", [2, 0]),
        ("0,7,1", [0]),
        ("0,0", []),
        ("GPU-c,GPU-ab", [2, 1]),
        ("GPU-a", []),
    ],
)
def test_cuda_visible_devices(variable, indices):
    assert [gpu.index for gpu in select(THREE, variable)] == indices


def test_a_mig_slice_has_its_parents_capability_and_no_size():
    assert [(g.capability, g.total) for g in select(THREE, "MIG-1234")] == [(80, 0)]
