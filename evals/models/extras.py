"""Additions that make a checkpoint serve more than completions: tool markers and LoRA adapters."""

import json
from pathlib import Path

import numpy as np

from load_doctor.evals.models.editable import Copy, Stored, write_safetensors

TOOL_TEMPLATE = Path(__file__).parents[1] / "data" / "tool-template.txt"
_MARKERS = {
    "<repo_name>": "<tool_call>",
    "<reponame>": "</tool_call>",
    "<file_sep>": "<think>",
    "<filename>": "</think>",
}


def add_tool_template(model: Copy) -> None:
    """Give SmolLM2 Qwen's format for tool calls and reasoning, on four tokens that it never uses.

    The model has not learned the format. It can only be forced to write it.
    """
    for name in ("tokenizer.json", "tokenizer_config.json"):
        text = (model.path / name).read_text()
        for spare, marker in _MARKERS.items():
            text = text.replace(f'"{spare}"', f'"{marker}"')
        data = json.loads(text)
        for token in data.get("added_tokens") or data["added_tokens_decoder"].values():
            token["special"] &= token["content"] not in _MARKERS.values()
        (model.path / name).write_text(json.dumps(data))
    model.edit_json("tokenizer_config.json", chat_template=TOOL_TEMPLATE.read_text())


def write_adapter(base: Copy, folder: Path, strength: float, rank: int = 8) -> None:
    """A random LoRA adapter as PEFT saves it. At a strength of 0.1 the model stays fluent."""
    random, tensors = np.random.default_rng(0), {}
    for name, stored in base.tensors().items():
        if name.endswith(("q_proj.weight", "v_proj.weight")):
            rows, columns = stored.shape
            for half, shape, scale in (("A", (rank, columns), 1), ("B", (rows, rank), strength)):
                values = random.normal(0, scale * shape[1] ** -0.5, shape).astype("<f4")
                key = f"base_model.model.{name.removesuffix('weight')}lora_{half}.weight"
                tensors[key] = Stored("F32", shape, values.tobytes())
    folder.mkdir()
    write_safetensors(folder / "adapter_model.safetensors", tensors)
    config = {"peft_type": "LORA", "task_type": "CAUSAL_LM", "r": rank, "lora_alpha": rank}
    config |= {"bias": "none", "target_modules": ["q_proj", "v_proj"]}
    (folder / "adapter_config.json").write_text(json.dumps(config, indent=2))
