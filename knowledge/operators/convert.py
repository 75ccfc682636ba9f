"""Convert: turns what a trainer left behind into a checkpoint that the engine can load."""

import re
from collections.abc import Iterator
from typing import Literal

from load_doctor.knowledge.models.leftovers import LORA, idle_adapter
from load_doctor.knowledge.operators import operator
from load_doctor.knowledge.operators.files import edit_files
from load_doctor.knowledge.operators.tensors import edit_tensors, leave_out
from load_doctor.knowledge.operators.tokenizer import TOKENIZER_FILE
from load_doctor.tools.checkpoint.peft import FILES, SETTINGS
from load_doctor.tools.domain.change import Change, LinkFile, MergeAdapter, SetModel
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.domain.findings import Fix
from load_doctor.tools.facts import Facts

_HALVES: dict[object, Literal["BF16", "F16"]] = {"bfloat16": "BF16", "float16": "F16"}
_OWN = (
    rf"{SETTINGS}|adapter_model\.(safetensors|bin)|generation_config\.json|{TOKENIZER_FILE.pattern}"
)


def adapter_apart(facts: Facts) -> str | None:
    """An adapter's file beside the weights, which the command does not ask for."""
    asked = any("lora" in argument.name for argument in facts.call.arguments)
    return None if asked else next((name for name in FILES if name in facts.checkpoint.files), None)


def holds_adapter(facts: Facts) -> bool:
    """Whether the weights were saved from a model that PEFT still wrapped."""
    names = facts.checkpoint.tensors
    inline = any(LORA.search(name) for name in names if "lora_" in name or "_to_save" in name)
    return inline or bool(adapter_apart(facts) and any(".base_layer." in name for name in names))


@operator
def merge_adapter(facts: Facts) -> list[Fix]:
    """Merge a LoRA adapter into the weights beside it, or into its base model if it is alone."""
    checkpoint = facts.checkpoint
    if not checkpoint.format:
        return list(_onto_base(facts))
    if idle := idle_adapter(facts):
        return [
            leave_out(facts, idle, "Drop the adapter, which is all zeros and changes no output")
        ]
    # A trainer may write the adapter's settings only to its output folder.
    elsewhere = () if SETTINGS in checkpoint.files else checkpoint.relatives.items()
    links = [
        LinkFile(file=SETTINGS, source=str(f / SETTINGS))
        for f, files in elsewhere
        if SETTINGS in files
    ]
    changes: list[Change] = [*links[:1], MergeAdapter()]
    try:
        checkpoint.after(changes)
    except DoctorError as error:
        summary = f"Load it with PEFT, call merge_and_unload() and save that. I cannot: {error}"
        return [edit_files(summary, [], "manual")]
    summary = "Merge the adapter into the weights. Refuse if you called merge_adapter() before "
    summary += "saving: a small update may not show in the weights, and would be added twice"
    return [edit_tensors(facts, summary, changes, "tradeoff")]


def _onto_base(facts: Facts) -> Iterator[Fix]:
    checkpoint = facts.checkpoint
    own = {name: entry.path for name, entry in checkpoint.files.items() if re.fullmatch(_OWN, name)}
    if not all(own.values()) or not own.keys() & set(FILES):
        return
    links: list[Change] = [LinkFile(file=name, source=str(path)) for name, path in own.items()]
    bases = [str(folder) for folder in checkpoint.base_folders]
    for base in bases or [origin.repo for origin in [checkpoint.base] if origin]:
        summary = f"Merge the adapter into a copy of {base}, which it names as its base"
        yield edit_files(summary, [SetModel(path=base), *links, MergeAdapter()], "tradeoff")


@operator
def gather_weights(facts: Facts) -> list[Fix]:
    """Write safetensors from a nested state dict, or from a sharded FSDP or DeepSpeed save."""
    if (save := facts.checkpoint.training_save) is None:
        return []
    dtype = _HALVES.get(str(facts.config.get("dtype") or facts.config.get("torch_dtype")))
    save = save.model_copy(update={"dtype": None if facts.call.get("dtype") else dtype})
    try:
        facts.checkpoint.after([save])
    except DoctorError as error:
        summary = f"Export it with the trainer that wrote it. I cannot: {error}"
        return [edit_files(summary, [], "manual")]
    return [edit_tensors(facts, "Write the model's tensors from it as safetensors", [save])]
