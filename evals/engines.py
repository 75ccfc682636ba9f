"""The default command of each engine on a small CPU, offline and bound to loopback."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from load_doctor.evals.case import EngineName

_PRIVATE = {"DO_NOT_TRACK": "1", "GLOO_SOCKET_IFNAME": "lo", "HF_HUB_OFFLINE": "1"}
VLLM_ENV = {
    "GLOO_SOCKET_IFNAME": "lo",
    "VLLM_HOST_IP": "127.0.0.1",
    "VLLM_NO_USAGE_STATS": "1",
    # Running the worker in the engine's process saves one import of vLLM.
    "VLLM_ENABLE_V1_MULTIPROCESSING": "0",
}


def default_folder() -> Path:
    """`.engines` in the working directory, or else in the doctor's own checkout."""
    checkout = Path(__file__).resolve().parents[1] / ".engines"
    return checkout if checkout.is_dir() and not Path(".engines").is_dir() else Path(".engines")


@dataclass(frozen=True)
class Recipe:
    program: str
    """A file in the installation's `bin`."""
    serve: str
    cpu: str
    env: Mapping[str, str] = field(default_factory=dict)
    listens_everywhere: bool = False
    """It opens a port on every address, whatever `--host` says."""


RECIPES: dict[EngineName, Recipe] = {
    "vllm": Recipe(
        program="vllm",
        serve="vllm serve ./model",
        cpu="--enforce-eager --max-model-len 512 --kv-cache-memory-bytes 200000000",
        env=_PRIVATE | VLLM_ENV,
    ),
    "sglang": Recipe(
        program="python",
        serve="python -m sglang.launch_server --model-path ./model",
        cpu="--device cpu --attention-backend torch_native --max-total-tokens 2048 "
        "--context-length 512 --disable-overlap-schedule --skip-server-warmup",
        env=_PRIVATE | {"SGLANG_HOST_IP": "127.0.0.1"},
        listens_everywhere=True,
    ),
    "llama.cpp": Recipe(
        program="llama-server",
        serve="llama-server -m model/model.gguf",
        cpu="-c 512 -t 1",
        env=_PRIVATE | {"LLAMA_OFFLINE": "1"},
    ),
}
