"""LoRA adapters that are absent, damaged, or made for another model."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from load_doctor.knowledge.models.companion_files import UNSEEN, absence
from load_doctor.knowledge.models.gguf_model import GgufModel
from load_doctor.knowledge.models.lora import CONFIG, Lora, loras
from load_doctor.knowledge.operators.adapters import rewrite_adapter
from load_doctor.knowledge.operators.companions import (
    drop_adapter,
    replace_path,
    resolve_companion,
)
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.evidence import symptom
from load_doctor.knowledge.rules.verdict import advice, finding
from load_doctor.tools import units
from load_doctor.tools.companions import altered
from load_doctor.tools.domain.coverage import Coverage
from load_doctor.tools.domain.findings import Family, Finding, Fix
from load_doctor.tools.facts import Facts
from load_doctor.tools.trial.symptoms import ADAPTER, ADAPTER_DEGENERATE

STAGE = Stage.LAYOUT
CODES = {
    "adapter-not-found": "An adapter's path or Hub id leads to no adapter.",
    "adapter-damaged": "An adapter's config or weights are missing or damaged.",
    "adapter-unsupported": "An adapter is of a kind that the engine refuses or does not apply.",
    "adapter-base-mismatch": "An adapter was trained on another model.",
}
_FAMILIES: dict[str, Family] = {
    "adapter-not-found": "access",
    "side-file-missing": "access",
    "adapter-damaged": "checkpoint-corrupt",
    "adapter-above-limit": "arguments",
}
_REWRITTEN = ("adapter-damaged", "adapter-unsupported", "adapter-base-mismatch")
_FAILS = "does not work with this model"
MERGE = advice(
    "checkpoint", "Merge it into its base with PEFT's merge_and_unload(), and serve that"
)


def check(facts: Facts) -> Iterator[Finding]:
    files = _gguf_file if facts.engine.loader.uses_ggml else _peft_files
    for lora in loras(facts):
        if lora.stored.source.problem != "opaque":
            # Each test assumes that those before it passed.
            yield from islice(chain(files(lora), _weights(lora), _failed(lora)), 1)


def fault(code: str, lora: Lora, what: str, fixes: list[Fix], *evidence: str) -> Finding:
    """`what` completes "The adapter NAME ...". Doing without the adapter is the last resort."""
    name, path = lora.adapter.name, lora.adapter.path
    named = path if name.isdecimal() or name == path else f"{name} ({path})"
    if code in _REWRITTEN:
        # If the files show no fault, only tensors that the engine did not match can explain one.
        fixes = [*rewrite_adapter(lora.facts, name, names_only=what == _FAILS), *fixes]
    fixes = [*fixes, *drop_adapter(lora.facts, name)]
    family = _FAMILIES.get(code, "checkpoint-mismatch")
    return finding(code, family, f"The adapter {named} {what}", evidence, fixes)


def _damaged(lora: Lora, what: str) -> Finding:
    again = advice("checkpoint", "Copy, download or save the adapter again")
    return fault("adapter-damaged", lora, f"is damaged: {what}", [again])


def _peft_files(lora: Lora) -> Iterator[Finding]:
    stored, config = lora.stored, lora.stored.document(CONFIG)
    wrong = absence(stored) or (stored.source.file and "is a file, and must be its folder")
    if wrong or (CONFIG not in stored.files and not lora.file):
        wrong = wrong or ("holds a whole model" if stored.format else f"holds no {CONFIG}")
        fixes = resolve_companion(lora.facts, lora.adapter.path, CONFIG)
        yield fault("adapter-not-found", lora, wrong, fixes)
    if CONFIG not in stored.files or config.damage:
        yield _damaged(lora, f"{CONFIG} {config.damage.detail if config.damage else 'is missing'}")
    if (kind := config.data.get("peft_type") or "LORA") != "LORA":
        yield fault("adapter-unsupported", lora, f"is {kind}, and not LoRA", [MERGE])
    if config.known and (keys := {"r", "lora_alpha", "target_modules"} - config.data.keys()):
        yield _damaged(lora, f"{CONFIG} has no {units.some(sorted(keys))}")
    # Other weight files may do: SGLang reads whichever the folder has.
    usable = lora.file or (stored.format and lora.facts.engine.extras.reads_any_adapter_file)
    if not usable and lora.facts.machine.here:
        yield _damaged(lora, "adapter_model.safetensors is missing")


def _gguf_file(lora: Lora) -> Iterator[Finding]:
    stored, facts = lora.stored, lora.facts
    if wrong := absence(stored):
        beside = str(facts.checkpoint.path(lora.adapter.path) or "")
        fixes = (
            replace_path(facts, lora.adapter.path, beside)
            if beside and facts.is_file(beside)
            else []
        )
        fixes = fixes or [advice("args", "Give the file's real path")]
        yield fault("side-file-missing", lora, wrong, fixes)
    if stored.format != "gguf" or not lora.file:
        fix = advice("checkpoint", "Convert it with llama.cpp's convert_lora_to_gguf.py")
        yield fault("adapter-unsupported", lora, "is not a GGUF file", [fix])
    stated = lora.weights.metadata
    if stated and (stated.get("general.type"), stated.get("adapter.type")) != ("adapter", "lora"):
        evidence = f"{lora.file}: general.type = {stated.get('general.type')}"
        yield fault("adapter-unsupported", lora, "holds no LoRA adapter", [], evidence)
    if others := [name for name in lora.others if not name.endswith("_norm.weight")]:
        what = f"holds {units.some(others, 2)}, which llama.cpp refuses as no LoRA matrix"
        yield fault("adapter-unsupported", lora, what, [])
    alpha = stated.get("adapter.lora.alpha")
    if type(alpha) is not float and (alpha or lora.settings.get("lora_alpha")):
        yield _damaged(lora, "adapter.lora.alpha, which scales it, is missing or no float")
    own = stated.get("general.architecture", "unnamed")
    model = GgufModel.of(facts)
    if stated and model and own != model.architecture:
        what = f"is for the {own} architecture, and the model is {model.architecture}"
        yield fault("adapter-base-mismatch", lora, what, [])


def _weights(lora: Lora) -> Iterator[Finding]:
    if damage := lora.weights.damage or (lora.file and altered(lora.stored, lora.file)):
        yield _damaged(lora, f"{lora.file} {damage.detail}")
    if (
        lora.file
        and lora.weights.known
        and not lora.modules
        and not lora.settings.get("modules_to_save")
    ):
        found = units.some(lora.weights.tensors, 1) or "no tensors"
        yield _damaged(lora, f"{lora.file} has no LoRA matrices; it holds {found}")
    if module := lora.not_finite():
        yield _damaged(lora, f"{module} has NaN or infinite values")
    if misfits := list(lora.misfits()):
        base = lora.settings.get("base_model_name_or_path")
        fix = advice(
            "other-model", f"Serve it on the model that it was trained on{f', {base}' * bool(base)}"
        )
        what = f"does not fit this model in {units.counted(len(misfits), 'module')}"
        yield fault("adapter-base-mismatch", lora, what, [fix], *misfits[:3])


def _failed(lora: Lora) -> Iterator[Finding]:
    """After a launch in which this adapter failed its verifier, and its files show no cause."""
    error = lora.facts.report and lora.facts.report.error
    named = error and re.search(
        rf"adapter {re.escape(lora.adapter.name)}(?![\w./-])", error.message
    )
    if error and named and symptom(lora.facts) in (ADAPTER, ADAPTER_DEGENERATE):
        fix = advice("checkpoint", "Restore it from a good copy, and check its base model")
        yield fault("adapter-damaged", lora, _FAILS, [fix], f"launch: {error.message}")


def coverage(facts: Facts) -> Iterator[Coverage]:
    for lora in loras(facts):
        why = ""
        if lora.stored.source.problem == "opaque":
            why = UNSEEN
        elif not lora.stored.source.problem and not (lora.file and lora.weights.known):
            why = "its tensors could not be listed"
        elif not facts.checkpoint.complete:
            why = "it was compared with the model's config, and not with its tensors"
        yield Coverage(aspect=f"files of adapter {lora.adapter.name}", checked=not why, why=why)
