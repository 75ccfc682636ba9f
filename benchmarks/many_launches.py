"""Time `doctor check` on 100 launches against one. Exits 1 if the ratio is above 5.

Run `.venv/bin/python -m benchmarks.many_launches`. The launches are shell scripts, Compose files
and Kubernetes manifests, for five models and three releases. Every tenth has a removed flag.
"""

import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.support import launches

DOCTOR = Path(sys.executable).with_name("doctor")
COUNT, ROUNDS, LIMIT = 100, 5, 5
MODELS = [
    launches.LLAMA_8B | {"architectures": ["LlamaForCausalLM"]},
    launches.YI_6B | {"architectures": ["LlamaForCausalLM"]},
    launches.QWEN_7B | {"architectures": ["Qwen2ForCausalLM"]},
    launches.MISTRAL_7B | {"architectures": ["MistralForCausalLM"]},
    launches.QWEN_MOE | {"architectures": ["Qwen3MoeForCausalLM"]},
]
RELEASES = ("0.11.2", "0.20.0", "0.33.0")
SCRIPT = "#!/bin/bash\nset -e\nvllm serve ./{model} {flags}\n"
COMPOSE = """services:
  llm:
    image: vllm/vllm-openai:v{release}
    ipc: host
    gpus: all
    volumes: ["../{model}:/model"]
    command: /model {flags}
"""
POD = """kind: Pod
spec:
  hostIPC: true
  containers:
    - name: llm
      image: vllm/vllm-openai:v{release}
      args: {words}
      resources: {{limits: {{nvidia.com/gpu: 2}}}}
"""


def write(folder: Path) -> None:
    for index, config in enumerate(MODELS):
        (folder / f"model{index}").mkdir()
        (folder / f"model{index}/config.json").write_text(json.dumps(config))
    (folder / "deploy").mkdir()
    for index in range(COUNT):
        model, release = f"model{index % len(MODELS)}", RELEASES[index // 3 % len(RELEASES)]
        flags = f"-tp 2 --max-model-len {1024 + index}" + " --preemption-mode swap" * (
            index % 10 == 9
        )
        words = json.dumps([str(folder / model), *flags.split()])
        template, suffix = ((SCRIPT, "sh"), (COMPOSE, "yaml"), (POD, "yaml"))[index % 3]
        text = template.format(model=model, release=release, flags=flags, words=words)
        (folder / f"deploy/{index}.{suffix}").write_text(text)


def timed(folder: Path, path: str, expected: int) -> tuple[float, float]:
    """Seconds on the clock, and of processor time."""
    command = [DOCTOR, "check", "--json", "--gpus", "2xH100", "--engine-version", "0.33.0"]
    used, start = _processor_seconds(), time.perf_counter()
    done = subprocess.run([*command, "--file", path], cwd=folder, capture_output=True, text=True)
    cost = time.perf_counter() - start, _processor_seconds() - used
    statuses = [json.loads(line)["status"] for line in done.stdout.splitlines()]
    if len(statuses) != expected or statuses.count("will-fail") != expected // 10:
        sys.exit(f"unexpected results for {path}: {statuses}\n{done.stderr}")
    return cost


def _processor_seconds() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def main() -> int:
    with tempfile.TemporaryDirectory() as name:
        write(folder := Path(name))
        pairs = [
            (timed(folder, "deploy/0.sh", 1), timed(folder, "deploy", COUNT))
            for _ in range(ROUNDS + 1)
        ][1:]
    ratios = []
    for index, measure in enumerate(("clock", "processor")):
        one, many = (statistics.median(pair[side][index] for pair in pairs) for side in (0, 1))
        ratios.append(many / one)
        print(f"{measure:<10} 1: {one:.2f} s   {COUNT}: {many:.2f} s   x{many / one:.1f}")
    return int(ratios[0] > LIMIT)


if __name__ == "__main__":
    sys.exit(main())
