"""Rewrites a LoRA adapter into the form that the engine reads, with the same effect."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from load_doctor.knowledge.models.conversion import PERMUTED, UNPERMUTED, gguf_recipe
from load_doctor.knowledge.models.gguf_model import GgufModel
from load_doctor.knowledge.models.lora import CONFIG, WEIGHTS, WRAPPER, Lora, loras
from load_doctor.knowledge.models.tensor_names import LAYER, parse
from load_doctor.knowledge.operators import operator
from load_doctor.knowledge.operators.files import edit_files
from load_doctor.tools.checkpoint.peft import PEFT_PREFIX
from load_doctor.tools.domain.change import (
    AdapterToGguf,
    CheckpointChange,
    EditCompanion,
    EditMetadata,
    EditTensors,
    LinkFile,
    PlainAdapter,
    Recipe,
)
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.domain.findings import Fix
from load_doctor.tools.facts import Facts

# PEFT's names, with or without the adapter's own, and MLX's transposed ones in lower case.
_FACTOR = re.compile(r"(.+)\.lora_([ABab])(?:\.(?!weight$)[\w-]+)?(?:\.weight)?")
_TOWER = re.compile(r"vis|audio|image|mtp")
_ALPHA = "adapter.lora.alpha"


@operator
def rewrite_adapter(facts: Facts, name: str, names_only: bool = False) -> list[Fix]:
    """Write an adapter again as plain LoRA under the model's names, or as GGUF for llama.cpp."""
    lora = next((each for each in loras(facts) if each.adapter.name == name), None)
    if lora is None or lora.stored.source.problem or lora.stored.source.root is None:
        return []
    with suppress(DoctorError):
        is_gguf = lora.weights.format == "gguf"
        summary, changes = _relabelled(lora) if is_gguf else _from_peft(lora, names_only)
        lora.stored.after(changes)
        return [edit_files(summary, [EditCompanion(path=lora.adapter.path, changes=changes)])]
    return []


def _from_peft(lora: Lora, names_only: bool) -> tuple[str, list[CheckpointChange]]:
    changes: list[CheckpointChange] = []
    summary = "Write a copy as plain LoRA, under the model's names; its effect stays the same"
    if not lora.settings:
        # A trainer may write the adapter's settings only to its output folder.
        folders = (folder for folder, files in lora.stored.relatives.items() if CONFIG in files)
        changes += [LinkFile(file=CONFIG, source=str(folder / CONFIG)) for folder in folders][:1]
        summary = f"Take {CONFIG} from the same training run"
    lora = replace(lora, stored=lora.stored.after(changes))
    file = _weights_file(lora)
    recipes = list(_recipes(lora, file))
    changes.append(PlainAdapter(file=file, recipes=recipes))
    if names_only and not recipes:
        raise DoctorError("its names are right")
    if lora.facts.engine.loader.uses_ggml:
        names = lora.stored.after(changes).header(WEIGHTS[0]).tensors
        changes.append(_to_gguf(lora.facts, {parse(name).module for name in names}))
        summary = "Convert a copy to GGUF"
    return summary, changes


def _weights_file(lora: Lora) -> str:
    stored = lora.stored
    names = [name for name in (stored.source.file, *WEIGHTS) if name and name in stored.files]
    names = names or [name for name in stored.files if name.endswith((".safetensors", ".bin"))]
    sound = [name for name in names if any(map(_FACTOR.fullmatch, stored.header(name).tensors))]
    # MLX numbers the saves of its earlier steps.
    sound = [name for name in sound if not name[0].isdecimal()]
    if not sound or (len(sound) > 1 and sound[0] not in (stored.source.file, *WEIGHTS)):
        raise DoctorError("no one file holds the adapter")
    return sound[0]


def _recipes(lora: Lora, file: str) -> Iterator[Recipe]:
    tensors = lora.stored.header(file).tensors
    factors = {p: m for p in (parse(n).pattern for n in tensors) if (m := _FACTOR.fullmatch(p))}
    towers = {found[1].partition(LAYER)[0] for found in factors.values() if LAYER in found[1]}
    if len(towers) > 1 or any(map(_TOWER.search, towers)):
        raise DoctorError("it adapts more than the language model")
    layers = _layers_of(lora.facts)
    for pattern, found in factors.items():
        _, inside, rest = WRAPPER.sub("", found[1]).partition(LAYER)
        module = layers + LAYER + rest if inside else found[1].rpartition(".")[2]
        written = f"{PEFT_PREFIX}{module}.lora_{found[2].upper()}.weight"
        if written != pattern:
            yield Recipe(read=[pattern], write=[written], transpose=found[2].islower())
    for name in tensors:
        if not _FACTOR.fullmatch(name) and lora.is_redundant(file, name):
            yield Recipe(read=[name])


def _layers_of(facts: Facts) -> str:
    """What precedes the number of a layer of the language model."""
    if facts.engine.loader.uses_ggml:
        return "model.layers."
    modules = {parse(name).module for name in facts.checkpoint.tensors}
    prefixes = {module.partition(LAYER)[0] for module in modules if LAYER in module}
    if len(own := [prefix for prefix in prefixes if not _TOWER.search(prefix)]) != 1:
        raise DoctorError("the model's layers are unknown")
    return own[0]


def _to_gguf(facts: Facts, modules: set[str]) -> AdapterToGguf:
    model = GgufModel.of(facts)
    if not model or model.architecture not in (*PERMUTED, *UNPERMUTED):
        raise DoctorError("how llama.cpp's converter lays this architecture out is unknown")
    recipes = []
    for stored in sorted(modules):
        module, _, factor = stored.removeprefix(PEFT_PREFIX).rpartition(".")
        recipe = gguf_recipe(model.architecture, f"{module}.weight", model.head_size("key"))
        names = {"read": [f"{stored}.weight"], "write": [f"{recipe.write[0]}.{factor.lower()}"]}
        # Only B has the rows of the weight.
        unchanged = {"rotary": None, "head_size": 0} if factor == "lora_A" else {}
        recipes.append(recipe.model_copy(update={**names, **unchanged, "dtype": "F32"}))
    return AdapterToGguf(architecture=model.architecture, recipes=recipes)


def _relabelled(lora: Lora) -> tuple[str, list[CheckpointChange]]:
    """For a GGUF adapter whose matrices fit the model, and whose file llama.cpp refuses."""
    model, stated = GgufModel.of(lora.facts), lora.weights.metadata
    if not model or not lora.file or not lora.modules or any(lora.misfits()):
        raise DoctorError("it is not this model's adapter")
    wanted: dict[str, str | float] = {"general.type": "adapter", "adapter.type": "lora"}
    # An adapter that names an architecture of its own was made for another model.
    if not (own := stated.get("general.architecture")) or model.build_lacks(own):
        wanted["general.architecture"] = model.architecture
    if alpha := stated.get(_ALPHA) or lora.settings.get("lora_alpha"):
        wanted[_ALPHA] = float(alpha) if isinstance(alpha, int | float) else alpha
    differing = {
        key: value for key, value in wanted.items() if repr(stated.get(key)) != repr(value)
    }
    spare = [name for name in lora.others if lora.is_redundant(lora.file, name)]
    changes: list[CheckpointChange] = [EditTensors(drop=spare)] if spare else []
    changes += [EditMetadata(file=lora.file, set=dict(differing))] if differing else []
    if not changes:
        raise DoctorError("nothing in it can be corrected")
    return "Write a copy with only a LoRA adapter's metadata and matrices", changes
