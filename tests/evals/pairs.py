"""Seeded pairs of a checkpoint and flags, with what `check` says and what the real engine does.

As a program, it prints one JSON object for each pair of the engine that it is given.
"""

import json
import random
import sys
from pathlib import Path

from load_doctor.evals import doctor, judge
from load_doctor.evals.case import Case
from load_doctor.evals.models.catalog import TINY
from load_doctor.evals.models.tiny import TOKENS, Tiny
from load_doctor.evals.scene import staged

ENGINES = Path(__file__).parents[2] / ".engines"
COUNTS = {"llama.cpp": 48, "vllm": 4, "sglang": 4}
# The healthy pairs come first in each two, so they begin with the types least like Llama.
TYPES = ("qwen3_moe", "qwen2", "qwen3", "llama")

HARMLESS = {
    "llama.cpp": (
        *("-fa on", "-fa off", "-ctk f32", "-ngl 99", "-np 2", "-b 64", "-ub 32", "--no-mmap"),
        *("--no-warmup", "--jinja", "--alias small", "--seed 7", "--metrics", "--cont_batching"),
        *("--rope-scaling linear", "--device none", "--no-webui", "--check-tensors"),
    ),
    "vllm": ("--max-num-seqs 4", "--seed=7", "--no-enable-prefix-caching", "--block_size 128"),
    "sglang": ("--max-running-requests 4", "--random-seed=7", "--disable-radix-cache"),
}
HARMFUL = {
    "llama.cpp": (
        *("--enforce-eager", "--n-ctx 256", "--treads 1", "-ctk int8", "-fa maybe", "--seed=7"),
        *("-ctv q4_0 -fa off", "-b many", "--rope-scaling dynamic", "--lora absent.gguf"),
        *("--chat-template-file absent.jinja", "--mmproj absent.gguf", "--device CUDA0"),
        *("--override-kv general.name=small", "--split-mode column", "-np"),
    ),
    "vllm": ("--swap-space 4", "--dtype fp16", "--max-num-batched-tokens 2 --max-num-seqs 4"),
    "sglang": ("--max-model-len 512", "--dtype fp16", "--disable-cuda-graph"),
}


def damages(engine, tiny):
    if engine != "llama.cpp":
        return [
            {"config": {"vocab_size": len(TOKENS) + 64}},
            {"config": {"num_hidden_layers": tiny.layers - 1}},
            {"config": {"hidden_size": tiny.hidden * 2}},
            {"drop_tensors": r"layers\.1\.self_attn\.o_proj"},
            {"prefix_tensors": "base_model.model."},
            {"truncate": "model.safetensors"},
        ]
    name = tiny.model_type.replace("_", "")
    keys = {
        "block_count": tiny.layers + 1,
        "embedding_length": tiny.hidden * 2,
        "attention.head_count": tiny.heads * 2,
        "attention.head_count_kv": tiny.kv_heads * 2,
        "attention.layer_norm_rms_epsilon": None,
        "context_length": None,
        "expert_count" if tiny.experts else "feed_forward_length": 8,
    }
    return [
        *({"metadata": {f"{name}.{key}": value}} for key, value in keys.items()),
        {"metadata": {"general.architecture": "novel"}},
        {"metadata": {"tokenizer.ggml.pre": "novel"}},
        {"metadata": {"tokenizer.ggml.merges": None}},
        {"gguf_tensors": {"blk.1.attn_output": None}},
        {"gguf_tensors": {"blk.0.ffn_down": None}},
        {"gguf_tensors": {"output_norm.weight": [tiny.hidden + 32]}},
        {"gguf_tensors": {"value_head.weight": [tiny.hidden]}},
        {"truncate": None},
        {"lfs_pointer": None},
        {"take_port": None},
    ]


def generate(engine, number, seed):
    """The even pairs are meant to be healthy. Only the engine says whether one is."""
    chance = random.Random(f"{seed} {engine} {number}")
    heads, head = chance.choice((2, 4, 8)), chance.choice((64, 128))
    name, model_type = f"tiny-{engine}-{number}", TYPES[number // 2 % len(TYPES)]
    TINY[name] = tiny = Tiny(
        model_type,
        hidden=heads * (head if model_type == "qwen2" else chance.choice((32, head))),
        heads=heads,
        kv_heads=chance.choice((1, heads // 2, heads)),
        head=head,
        width=chance.choice((128, 192)),
        layers=chance.choice((2, 3)),
        seed=number,
    )
    healthy = " ".join(["{serve}", *chance.sample(HARMLESS[engine], 2)])
    command, faults = healthy, []
    if number % 2 and chance.random() < 0.35:
        command += f" {chance.choice(HARMFUL[engine])}"
    elif number % 2:
        faults = [chance.choice(damages(engine, tiny))]
    model = name + ".gguf" * (engine == "llama.cpp")
    described = {"id": name, "folder": Path(), "title": tiny.model_type, "source": ""}
    return Case(
        **described, engine=engine, model=model, faults=faults, command=command, healthy=healthy
    )


def try_out(case):
    with staged(case, ENGINES) as (scene, command):
        scratch = scene.work.parent
        predicted, _ = doctor.check(doctor.Problem(command, scratch, scratch / "a", scratch / "b"))
        seen = judge.observe(command, scratch / "log")
    failure = seen.problem
    if case.faults and not failure:
        with staged(case, ENGINES, healthy=True) as (scene, command):
            failure = judge.objection(seen, judge.observe(command, scene.work / "log"))
    shown = {"type": case.title, "command": case.command, "faults": case.faults}
    return shown | {"predicted": predicted, "failure": failure}


if __name__ == "__main__":
    engine, seed = sys.argv[1:]
    for number in range(COUNTS[engine]):
        print(json.dumps(try_out(generate(engine, number, seed))), flush=True)
