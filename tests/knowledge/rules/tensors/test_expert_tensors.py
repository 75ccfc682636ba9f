"""Regrouping experts must give back the very tensors that were regrouped."""

from contextlib import ExitStack
from pathlib import Path

import gguf
import pytest

from load_doctor.evals.faults.stage import Scene
from load_doctor.evals.faults.steps import ggufs, tensors
from load_doctor.evals.models.catalog import place
from load_doctor.evals.models.editable import Copy
from load_doctor.knowledge.rules import run_rules
from load_doctor.tools.apply.overlay import write_overlay
from load_doctor.tools.domain.command import Command
from load_doctor.tools.inspector import Inspector

ENGINES = Path(__file__).parents[4] / ".engines"
SGLANG = f"{ENGINES}/sglang/bin/python -m sglang.launch_server --device cpu --model-path model"
VLLM = f"{ENGINES}/vllm/bin/vllm serve model --kv-cache-memory-bytes 200000000"
LLAMA = f"{ENGINES}/llama.cpp/bin/llama-server -m model/model.gguf"


@pytest.fixture
def scene(tmp_path):
    return Scene(tmp_path, ENGINES, ENGINES, tmp_path, 0, ExitStack())


def inspect(scene, line):
    inspector = Inspector(Command(argv=[*line.split(), "--port", "0"], cwd=str(scene.work)))
    return inspector, [f for f in run_rules(inspector.facts()) if f.blocks_launch]


def repaired(scene, line, code):
    inspector, (finding,) = inspect(scene, line)
    assert finding.code == code
    facts = inspector.facts(finding.fixes[0].changes)
    assert not [f for f in run_rules(facts) if f.blocks_launch]
    write_overlay(facts.checkpoint, scene.work / "overlay", lambda done, total: None)
    return scene.work / "overlay"


def gguf_tensors(folder):
    stored = gguf.GGUFReader(folder / "model.gguf").tensors
    return {t.name: (t.tensor_type, list(t.shape), t.data.tobytes()) for t in stored}


@pytest.mark.parametrize("shards", [1, 3])
def test_fused_experts_are_cut_apart_for_sglang(scene, shards):
    place("tiny-qwen3-moe", scene.model.path)
    healthy = scene.model.tensors()
    tensors.fuse_experts(scene)
    if shards > 1:
        scene.model.reshard(shards)
    assert Copy(repaired(scene, SGLANG, "experts-fused")).tensors() == healthy
    assert inspect(scene, VLLM)[1] == []


def test_a_router_without_experts_has_lost_them(scene):
    place("tiny-qwen3-moe", scene.model.path)
    tensors.drop_tensors(scene, r"layers\.1\.mlp\.experts")
    assert [finding.code for finding in inspect(scene, SGLANG)[1]] == ["tensors-missing"]


def test_the_experts_of_an_old_gguf_are_stacked(scene):
    place("tiny-qwen3-moe.gguf", scene.model.path)
    healthy = gguf_tensors(scene.model.path)
    ggufs.unstack_experts(scene)
    assert gguf_tensors(repaired(scene, LLAMA, "gguf-experts-unstacked")) == healthy


def test_a_lost_expert_is_not_passed_over(scene):
    place("tiny-qwen3-moe.gguf", scene.model.path)
    ggufs.unstack_experts(scene)
    ggufs.gguf_tensors(scene, **{"blk.0.ffn_up.1.": None})
    (finding,) = inspect(scene, LLAMA)[1]
    assert not any(fix.changes for fix in finding.fixes)
