"""The broken launch of `doctor demo`: SmolLM2 with typical trainer and command-line faults."""

from pathlib import Path

from load_doctor.evals.engines import VLLM_ENV
from load_doctor.evals.models import smollm
from load_doctor.evals.models.editable import Copy, Stored
from load_doctor.tools.domain.command import Command
from load_doctor.tools.host.machine import spare_port

DAMAGE = (
    "its tensor names keep the prefix of torch.compile",
    "a value head is left over from reinforcement learning",
    "its config has the wrong feed-forward width",
)
ON_A_CPU = (
    *("--host", "127.0.0.1", "--enforce-eager"),
    *("--max-model-len", "512", "--kv-cache-memory-bytes", "200000000"),
)


def damaged_launch(vllm: str, folder: Path) -> Command:
    copy = Copy.of(smollm.snapshot(), folder / "model")
    tensors = {f"_orig_mod.{name}": tensor for name, tensor in copy.tensors().items()}
    copy.save(tensors | {"v_head.summary.weight": Stored("BF16", (1, 576), b"\x80\x3c" * 576)})
    copy.edit_config(intermediate_size=2048)
    argv = [vllm, "serve", "./model", *ON_A_CPU, "--port", str(spare_port())]
    return Command(argv=argv, env=dict(VLLM_ENV), cwd=str(folder))
