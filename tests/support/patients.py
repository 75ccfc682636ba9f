"""Tiny checkpoints to damage, and the doctor's verdict on them with real vLLM's own tables."""

import hashlib
import json
import shlex
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

import numpy as np

from load_doctor.agent import api, graph
from load_doctor.agent.frontend import Frontend
from load_doctor.agent.runs.record import find_run
from load_doctor.agent.state import Options
from load_doctor.evals.models.editable import Copy, Stored
from load_doctor.tools.domain.command import Command
from tests.support.loopback import free_port

VLLM = str(Path(__file__).parents[2] / ".engines/vllm/bin/vllm")
CLASSES = {"llama": "Llama", "qwen2": "Qwen2", "qwen3": "Qwen3", "mixtral": "Mixtral"}


def weights(*shape, seed=0):
    values = np.random.default_rng(seed).normal(0, 0.02, shape).astype(np.float16)
    return Stored("F16", shape, values.tobytes())


def tiny(path, kind="llama", *, tied=False, layers=4):
    config = {
        "architectures": [f"{CLASSES[kind]}ForCausalLM"],
        "hidden_size": 128,
        "intermediate_size": 320,
        "max_position_embeddings": 2048,
        "model_type": kind,
        "num_attention_heads": 4,
        "num_hidden_layers": layers,
        "num_key_value_heads": 2,
        "rope_theta": 50000,
        "tie_word_embeddings": tied,
        "torch_dtype": "float16",
    }
    layer = {
        f"self_attn.{p}_proj.weight": (n, 128)
        for p, n in zip("qkvo", (128, 64, 64, 128), strict=True)
    }
    layer |= {f"{norm}_layernorm.weight": (128,) for norm in ("input", "post_attention")}
    if kind == "mixtral":
        config["num_local_experts"] = 4
        layer["block_sparse_moe.gate.weight"] = (4, 128)
        parts = {"w1": (320, 128), "w2": (128, 320), "w3": (320, 128)}
        layer |= {
            f"block_sparse_moe.experts.{e}.{p}.weight": s
            for e in range(4)
            for p, s in parts.items()
        }
    else:
        layer |= {f"mlp.{part}_proj.weight": (320, 128) for part in ("gate", "up")}
        layer["mlp.down_proj.weight"] = (128, 320)
    if kind == "qwen2":
        layer |= {
            f"self_attn.{p}_proj.bias": (n,) for p, n in zip("qkv", (128, 64, 64), strict=True)
        }
    if kind == "qwen3":
        config["head_dim"] = 32
        layer |= {f"self_attn.{part}_norm.weight": (32,) for part in "qk"}
    shapes = {"model.embed_tokens.weight": (1000, 128)}
    shapes |= {
        f"model.layers.{n}.{name}": shape for n in range(layers) for name, shape in layer.items()
    }
    shapes |= {"model.norm.weight": (128,)} | ({} if tied else {"lm_head.weight": (1000, 128)})
    path.mkdir(parents=True)
    (path / "config.json").write_text(json.dumps(config | {"vocab_size": 1000}, indent=2) + "\n")
    (path / "tokenizer.json").write_text('{"model": {"vocab": {"a": 0}}}')
    (path / "tokenizer_config.json").write_text('{"eos_token": "a"}')
    copy = Copy(path)
    copy.save({name: weights(*shape, seed=n) for n, (name, shape) in enumerate(shapes.items())})
    return copy


def fingerprint(folder):
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return {str(p.relative_to(folder)): hashlib.sha256(p.read_bytes()).hexdigest() for p in files}


def config_of(copy):
    return json.loads((copy.path / "config.json").read_bytes())


class Yes(Frontend):
    def __init__(self):
        self.proposals = []

    def approve(self, proposal):
        self.proposals.append(proposal)
        return True


@dataclass
class Patient:
    copy: Copy
    flags: str = ""
    model: str | None = None

    def __post_init__(self):
        self.usual = ["--port", str(free_port()), "--kv-cache-memory-bytes", "200000000"]

    @property
    def command(self):
        argv = [VLLM, "serve", self.model or str(self.copy.path), *self.usual]
        return Command(argv=[*argv, *shlex.split(self.flags)], cwd=str(self.copy.path.parent))

    def check(self, **options):
        return api.check(self.command, Options(**options))

    @property
    def codes(self):
        """Warnings end in a question mark."""
        return [f.code + "?" * (not f.blocks_launch) for f in self.check().findings]

    @property
    def proposed_flags(self):
        command = self.check().command
        return shlex.join(command[3 + len(self.usual) :]) if command else None

    def repaired(self, **options):
        """Runs the real graph up to its first launch. None if it gives up before that."""
        launched = []

        def stop(state, context):
            launched.append(context.make(state.steps))
            state.status = "fixed" if state.steps else "healthy"

        def accept(state, context):
            return "learn"

        with patch.multiple(graph, relaunch=stop, verify=accept, learn=lambda *_: None):
            result = api.fix(self.command, Options(**options), Yes())
        self.run = find_run(result.run)
        if not launched:
            return None
        (call,) = launched
        assert api.check(call.command).status == "ok"
        return Copy(call.command.path(call.get("model")))
