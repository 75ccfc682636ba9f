"""A small checkpoint and a stand-in installation of vLLM. Nothing here is launched."""

import json
import struct
from dataclasses import replace

import pytest

from load_doctor.agent.frontend import Frontend
from load_doctor.agent.investigator.tools.base import Scene
from load_doctor.agent.planning.planner import Planner
from load_doctor.agent.state import Options, State
from load_doctor.tools.domain.command import Command
from load_doctor.tools.host.environment import Environment, packages_in
from load_doctor.tools.host.gpu_models import describe_machine
from load_doctor.tools.inspector import Inspector
from tests.support.launches import decoder, write_tensors

LOADER = """\
def load_weights(params, weights):
    for name, weight in weights:
        if name not in params:
            raise KeyError(name)
        assert params[name].shape == weight.shape
        params[name].copy_(weight)
"""
CONFIG = decoder("novel", 2, 64, 4, 2, 128, 100, 512, num_experts=4, architectures=["Novel"])
TENSORS = {
    "model.layers.0.mlp.weight": ("F32", [2], struct.pack("<2f", 1.5, -2)),
    "model.layers.1.mlp.weight": ("F32", [2]),
    "model.norm.weight": ("BF16", [1], b"\x80\x3f"),
    "loss_scale": ("F32", [1]),
}


@pytest.fixture
def scene(tmp_path):
    model, site = tmp_path / "model", tmp_path / "site-packages"
    texts = {
        model / "config.json": json.dumps(CONFIG),
        model / "tokenizer.json": "{}",
        model / "README.md": "A model card",
        model / ".env": "private",
        model / "extra/chat_template.jinja": "{{ messages }}",
        tmp_path / "outside.py": "private",
        site / "vllm/loader.py": LOADER,
        site / "vllm-0.33.0.dist-info/METADATA": "Name: vllm\nRequires-Dist: Some_Kernels>=2\n",
        site / "some_kernels-1.0.dist-info/METADATA": "Name: some-kernels\n",
    }
    for path, text in texts.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    write_tensors(model / "model.safetensors", TENSORS)
    (model / "notes.json").symlink_to(tmp_path / "outside.py")
    (site / "vllm/linked.py").symlink_to(tmp_path / "outside.py")
    argv = ["absent/vllm", "serve", "./model", "--max-model-len", "512", "--api-key", "sesame-42"]
    command = Command(argv=argv, cwd=str(tmp_path))
    inspector = Inspector(command, "headers", describe_machine("2xH100"))
    _ = inspector.original
    installed = Environment(engine_root=site / "vllm", search_path=(site,))
    inspector.environment = replace(installed, packages=packages_in((site,)))
    return Scene(State(command=command), Frontend(), Planner(inspector, Options(), [], []))
