"""Functions that a case's Jinja templates can call."""

import json
import math
import re
from functools import cache
from pathlib import Path

from load_doctor.knowledge.matching.versions import within
from load_doctor.tools.domain.report import Report
from load_doctor.tools.releases.history import history

DATA = Path(__file__).resolve().parent.parent / "data"
_LARGEST = 10**9

_LIBRARY_BY_SYMBOL = [
    (r"nvJitLink", "nvidia-nvjitlink"),
    (r"^_*p?nccl", "NCCL"),
    (r"cudnn", "cuDNN"),
    (r"^_*cublas", "cuBLAS"),
    (r"^_*cusparse", "cuSPARSE"),
    (r"^_*cupti", "CUPTI"),
    (r"^_*nvrtc", "NVRTC"),
    (r"nvshmem", "NVSHMEM"),
    (r"^nvml", "the NVIDIA driver"),
    (r"^_Z\w{0,6}?(?:3c10|2at|5torch|6caffe2)|^(?:aoti_)?torch_|^THP", "torch"),
    (r"^_*cuda[A-Z]", "the CUDA runtime"),
    (r"^cu[A-Z]", "the NVIDIA driver"),
    (r"^_*(?:hip|hsa_|roc|amdsmi)", "ROCm"),
    (r"iJIT_|^mkl_", "MKL"),
    (r"^(?:GOMP|omp|__kmpc)_", "OpenMP"),
    (r"^_?Py", "Python"),
    (r"^(?:ggml|llama|gguf|mtmd)_", "llama.cpp"),
    (r"tensorrt_llm", "TensorRT-LLM"),
    (r"nvinfer", "TensorRT"),
    (r"^(?:ompi|MPI|opal)_", "Open MPI"),
    (r"3c10|N2at|5torch", "torch"),
    (r"^_ZN?K?St|GLIBCXX|CXXABI|^__cxa", "libstdc++"),
]
_DISTRIBUTIONS = {
    "PIL": "pillow",
    "attr": "attrs",
    "awq": "autoawq",
    "cv2": "opencv-python-headless",
    "distutils": "setuptools",
    "flashinfer": "flashinfer-python",
    "google": "protobuf",
    "grpc": "grpcio",
    "llama_cpp": "llama-cpp-python",
    "lmformatenforcer": "lm-format-enforcer",
    "multipart": "python-multipart",
    "cpuinfo": "py-cpuinfo",
    "pkg_resources": "setuptools",
    "pynvml": "nvidia-ml-py",
    "sklearn": "scikit-learn",
    "tvm_ffi": "apache-tvm-ffi",
    "yaml": "pyyaml",
    "zmq": "pyzmq",
}


def divisors(n: int) -> list[int]:
    if not 0 < n <= _LARGEST:
        return [1]
    small = [d for d in range(1, math.isqrt(n) + 1) if n % d == 0]
    return sorted({*small, *(n // d for d in small)})


def common_divisors(*numbers: int) -> list[int]:
    return divisors(math.gcd(*numbers))


def tp_sizes(width: int, block: int) -> list[int]:
    """The sizes that leave each rank a whole number of blocks."""
    return [size for size in divisors(width) if width // size % block == 0]


def round_down(n: float, step: int) -> int:
    return int(n // step * step)


def symbol_library(symbol: object) -> str:
    for pattern, library in _LIBRARY_BY_SYMBOL:
        if re.search(pattern, str(symbol)):
            return library
    return "another library"


def pip_name(module: object) -> str:
    top = str(module).partition(".")[0]
    return _DISTRIBUTIONS.get(top, top.replace("_", "-"))


def first_version(architecture: object) -> str | None:
    """The first vLLM release whose registry lists this architecture."""
    name = str(architecture)
    return _early_versions().get(name) or history("vllm").first_with("architectures", name)


def has_architecture(version: str | None, architecture: object) -> bool:
    """Whether that vLLM release lists it; without a version, whether every release does."""
    first = first_version(architecture)
    stated = Report(engine="vllm", version=version or "0.1.0")
    return first is not None and bool(within(f">={first}", stated))


@cache
def _early_versions() -> dict[str, str]:
    table = json.loads((DATA / "vllm-architectures.json").read_bytes())
    return {name: version for version, names in table["added"].items() for name in names}


GLOBALS = (divisors, common_divisors, tp_sizes, round_down, symbol_library, first_version, pip_name)
