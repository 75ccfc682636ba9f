"""Time `doctor check` against vLLM's own failure, against env-doctor, and on a 700 GB checkpoint.

Run `.venv/bin/python -m benchmarks.check` after `make engines`. It exits 1 if a limit is missed.
Everything runs in a network namespace with only loopback.
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil
from pathlib import Path

from load_doctor.evals.models import smollm
from tests.support.launches import DEEPSEEK, write_tensors

BIN = Path(sys.executable).parent
ENGINE = Path(__file__).parents[1] / ".engines/vllm/bin"
RIVAL = "env-doctor==0.3.5"
PRIVATE = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "-"]
ROUNDS = 5
SHARDS = 163
# One byte less than SmolLM2's full context needs on a CPU.
FAULT = ["--enforce-eager", "--kv-cache-memory-bytes", str(65 * 128 * 23040 - 1)]
Tensors = Iterator[tuple[str, tuple[str, list[int]]]]


@dataclass(frozen=True)
class Cost:
    seconds: float
    processor_seconds: float
    megabytes: float
    output: str


def run(*command: object, **env: str) -> Cost:
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        argv = [*PRIVATE, *map(str, command)]
        process = subprocess.Popen(argv, stdout=output, stderr=output, env=os.environ | env)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        seconds, busy = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
        output.seek(0)
        return Cost(seconds, busy, usage.ru_maxrss / 1024, output.read())


def typical(*command: object, expected: str, **env: str) -> Cost:
    """The median run, after one that fills the caches."""
    costs = [run(*command, **env) for _ in range(ROUNDS + 1)][1:]
    if expected not in costs[0].output:
        sys.exit(f"expected `{expected}` from {command[0]}, got:\n{costs[0].output[-2000:]}")
    median = statistics.median_low(cost.seconds for cost in costs)
    return next(cost for cost in costs if cost.seconds == median)


def fp8(name: str, rows: int, columns: int) -> Tensors:
    yield f"{name}.weight", ("F8_E4M3", [rows, columns])
    yield f"{name}.weight_scale_inv", ("F32", [ceil(rows / 128), ceil(columns / 128)])


def large_tensors() -> Tensors:
    """DeepSeek-V3's, with its layer for predicting a further token."""
    yield from (
        (f"{n}.weight", ("BF16", [129280, 7168])) for n in ("model.embed_tokens", "lm_head")
    )
    yield "model.norm.weight", ("BF16", [7168])
    attention = {"q_a_proj": (1536, 7168), "q_b_proj": (24576, 1536), "o_proj": (7168, 16384)}
    attention |= {"kv_a_proj_with_mqa": (576, 7168), "kv_b_proj": (32768, 512)}
    norms = {"input_layernorm": 7168, "post_attention_layernorm": 7168}
    norms |= {"self_attn.q_a_layernorm": 1536, "self_attn.kv_a_layernorm": 512}
    for number in range(62):
        layer, mlps = f"model.layers.{number}", {"mlp": 18432}
        yield from ((f"{layer}.{name}.weight", ("BF16", [size])) for name, size in norms.items())
        for name, shape in attention.items():
            yield from fp8(f"{layer}.self_attn.{name}", *shape)
        if number >= 3:
            yield f"{layer}.mlp.gate.weight", ("BF16", [256, 7168])
            experts = ["shared_experts", *(f"experts.{index}" for index in range(256))]
            mlps = {f"mlp.{expert}": 2048 for expert in experts}
        for name, width in mlps.items():
            yield from fp8(f"{layer}.{name}.gate_proj", width, 7168)
            yield from fp8(f"{layer}.{name}.up_proj", width, 7168)
            yield from fp8(f"{layer}.{name}.down_proj", 7168, width)


def write_large(folder: Path) -> str:
    folder.mkdir()
    tensors, index = list(large_tensors()), {}
    for shard in range(SHARDS):
        name = f"model-{shard + 1:05}-of-{SHARDS:06}.safetensors"
        part = dict(tensors[shard * len(tensors) // SHARDS : (shard + 1) * len(tensors) // SHARDS])
        write_tensors(folder / name, part)
        index |= dict.fromkeys(part, name)
    config = DEEPSEEK | {"architectures": ["DeepseekV3ForCausalLM"], "num_nextn_predict_layers": 1}
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "model.safetensors.index.json").write_text(json.dumps({"weight_map": index}))
    for name in ("tokenizer.json", "tokenizer_config.json"):
        shutil.copy(smollm.snapshot() / name, folder)
    size = sum(path.stat().st_size for path in folder.iterdir())
    return f"{size / 1e9:.0f} GB, {SHARDS} shards, {len(tensors):,} tensors"


def rival(folder: Path) -> tuple[Cost, Cost]:
    """Beside vLLM, as it is meant to be used, and in an environment with nothing to inspect."""
    site = folder / "rival"
    install = [BIN / "uv", "pip", "install", "--quiet", "--compile-bytecode", "--target", site]
    subprocess.run([*install, "--python", ENGINE / "python", RIVAL], check=True)
    # With fresh copies of its own tables, it does not wait for the network.
    for table, name in (("compatibility", "cache"), ("inference_engines", "engines_cache")):
        shutil.copy(site / f"env_doctor/data/{table}.json", folder / f".env_doctor_{name}.json")
    words = ("-c", "from env_doctor.cli import main; main()", "check")
    env = {"HOME": str(folder), "PYTHONPATH": str(site)}
    return (
        typical(ENGINE / "python", *words, expected="DIAGNOSIS", **env),
        typical(ENGINE / "python", "-S", *words, expected="DIAGNOSIS", **env),
    )


def main(folder: Path, with_engine: bool) -> bool:
    serve = [ENGINE / "vllm", "serve", smollm.snapshot(), "--host", "127.0.0.1", *FAULT]
    os.environ.update(DOCTOR_HOME=str(folder / "home"), VLLM_NO_USAGE_STATS="1", DO_NOT_TRACK="1")
    os.environ.update(VLLM_HOST_IP="127.0.0.1", GLOO_SOCKET_IFNAME="lo")
    check = [BIN / "doctor", "check", "--json"]
    own = typical(*check, "--", *serve, expected="context-exceeds-cache", HF_HUB_OFFLINE="1")
    print(f"check: {own.seconds:.2f} s ({own.processor_seconds:.2f} s of processor)")
    met = True
    if with_engine:
        failure = run(*serve)
        if "To serve at least one request" not in failure.output:
            sys.exit(f"vLLM did not fail as predicted:\n{failure.output[-2000:]}")
        ratio = failure.seconds / own.seconds
        print(f"vLLM's own failure: {failure.seconds:.0f} s, {ratio:.0f}x later (limit 30)")
        met &= ratio >= 30
    beside, alone = rival(folder)
    print(f"env-doctor beside vLLM: {beside.seconds:.2f} s; check takes", end=" ")
    print(f"{own.seconds / beside.seconds:.2f}x that (limit 1)")
    print(f"env-doctor with no packages to inspect: {alone.seconds:.2f} s")
    described = write_large(folder / "large")
    serve[2:] = [folder / "large", "-tp", "8"]
    large = typical(*check, "--gpus", "8xH100", "--", *serve, expected="weights-do-not-fit")
    print(
        f"{described}: {large.seconds:.2f} s (limit 2; {large.processor_seconds:.2f} s of "
        f"processor), {large.megabytes:.0f} MB (limit 300)"
    )
    return met and own.seconds <= beside.seconds and large.seconds < 2 and large.megabytes < 300


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(not main(Path(scratch), with_engine="--no-engine" not in sys.argv))
