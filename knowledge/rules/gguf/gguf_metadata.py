"""GGUF metadata that the installed llama.cpp needs and lacks, or does not understand."""

import re
from collections.abc import Iterator

from load_doctor.knowledge.models.conversion import PRE
from load_doctor.knowledge.models.gguf_model import GgufModel
from load_doctor.knowledge.operators.gguf import (
    CONVERT_AGAIN,
    UPDATE,
    override_metadata,
    restore_gguf_vocabulary,
    set_gguf_metadata,
)
from load_doctor.knowledge.operators.gguf_reconcile import (
    original_value,
    restore_gguf_key,
    retype_gguf_key,
)
from load_doctor.knowledge.operators.gguf_search import reconcile_gguf
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.verdict import advice, finding
from load_doctor.tools import units
from load_doctor.tools.domain.findings import Family, Finding, Fix
from load_doctor.tools.facts import Facts

STAGE = Stage.CONFIG
CODES = {
    "gguf-override-malformed": "An --override-kv item is not KEY=TYPE:VALUE.",
    "gguf-architecture-unknown": "The installed llama.cpp does not know the architecture.",
    "gguf-tokenizer-unknown": "The installed llama.cpp does not know the pre-tokenizer.",
    "gguf-key-missing": "Metadata that llama.cpp needs is absent.",
    "gguf-key-type": "A metadata value is stored with a type that llama.cpp refuses.",
    "gguf-type-unknown": "Tensors have a type that mainline llama.cpp dropped or never had.",
}
SHORT_CONTEXT = 2048
_COUNTS = (
    *("context_length", "embedding_length", "block_count", "expert_count", "expert_used_count"),
    *("feed_forward_length", "attention.head_count", "attention.head_count_kv"),
)


def check(facts: Facts) -> Iterator[Finding]:
    if (model := GgufModel.of(facts)) is None:
        return
    yield from (_malformed(model, item) for item in model.malformed_overrides)
    if not model.architecture or model.build_lacks(model.architecture):
        yield _architecture(model)
        return
    yield from _keys(model)
    yield from _tokenizer(model)
    yield from _types(model)


def _malformed(model: GgufModel, item: str) -> Finding:
    fix = advice("args", "Write it as KEY=TYPE:VALUE")
    if plain := re.fullmatch(r"([\w.-]+)=(?:(\d{1,10})|(true|false)|(\d+\.\d+)|([\w.-]+))", item):
        key, whole, switch, fraction, text = plain.groups()
        if fraction or (whole and model.stored.metadata_types.get(key) == "f32"):
            fix = override_metadata(model, {key: float(fraction or whole)})
        else:
            fix = override_metadata(model, {key: int(whole) if whole else text or switch == "true"})
    cause = "An --override-kv item needs a type (int, float, bool or str) before its value"
    return finding("gguf-override-malformed", "arguments", cause, [f"--override-kv: {item}"], [fix])


def _architecture(model: GgufModel) -> Finding:
    key, name = "general.architecture", model.architecture
    # Every other key begins with the architecture that its converter meant.
    meant = [k.removesuffix(".block_count") for k in model.metadata if k.endswith(".block_count")]
    if len(meant) == 1 and meant != [name] and not model.build_lacks(meant[0]):
        fixes = [override_metadata(model, {key: meant[0]})]
    elif not meant:
        summary = "It has no language model's keys: use the program that it was made for"
        fixes = [advice("other", summary)]
    else:
        fixes = [*reconcile_gguf(model.facts), UPDATE]
    cause = f"This llama.cpp does not know the architecture '{name[:80]}'"
    cause = cause if name else f"{model.file} names no architecture"
    return finding("gguf-architecture-unknown", "architecture", cause, [model.shown(key)], fixes)


def _keys(model: GgufModel) -> Iterator[Finding]:
    key = model.key("context_length")
    if key not in model.metadata:
        context = model.facts.call.number("context", SHORT_CONTEXT)
        summary = f"Assume a context of {context} tokens; the model may have been trained for more"
        fix = override_metadata(model, {key: context}, summary, "tradeoff", "context")
        yield missing_key(model, key, *restore_gguf_key(model.facts, key), fix, CONVERT_AGAIN)
    for key in map(model.key, _COUNTS):
        if (kind := model.type_of(key)) not in (None, "u32", "arr"):
            fixes = retype_gguf_key(model.facts, key, "u32") or [CONVERT_AGAIN]
            cause = f"{key} is stored as {kind}, and llama.cpp reads it only as u32"
            yield finding("gguf-key-type", "model-config", cause, [model.shown(key)], fixes)


def missing_key(model: GgufModel, key: str, *fixes: Fix) -> Finding:
    family: Family = "tokenizer" if key.startswith("tokenizer.") else "model-config"
    cause = f"{model.file} lacks {key}, which llama.cpp needs"
    return finding("gguf-key-missing", family, cause, [model.shown(key)], fixes)


def _tokenizer(model: GgufModel) -> Iterator[Finding]:
    kind = model.metadata.get("tokenizer.ggml.model")
    needed = ["model"] if kind is None else [] if kind in ("none", "no_vocab") else ["tokens"]
    pre = model.metadata.get(PRE)
    # Kimi's tokenizer ranks its tokens instead of listing merges.
    needed += ["merges"] if kind == "gpt2" and pre != "kimi-k2" else []
    for key in (f"tokenizer.ggml.{name}" for name in needed):
        if key not in model.metadata:
            yield missing_key(model, key, *_vocabulary(model, key), CONVERT_AGAIN)
    if kind == "gpt2" and original_value(model, PRE):
        return  # gguf_original compares it.
    if kind == "gpt2" and isinstance(pre, str) and pre and model.build_lacks(pre):
        yield _pre_tokenizer(model, pre)
    elif kind == "gpt2" and not pre:
        cause = f"{model.file} names no pre-tokenizer, so text may be split unlike in training"
        found = missing_key(model, PRE, CONVERT_AGAIN)
        yield found.model_copy(update={"cause": cause, "severity": "warning"})


def _vocabulary(model: GgufModel, key: str) -> list[Fix]:
    if key.endswith(".model") and "tokenizer.ggml.tokens" in model.metadata:
        kind = model.tokenizer_kind
        return set_gguf_metadata(model.facts, {key: kind}) if kind else []
    return restore_gguf_vocabulary(model.facts)


def _pre_tokenizer(model: GgufModel, name: str) -> Finding:
    tidy = name.strip().lower().replace("_", "-")
    summary = "Use the generic pre-tokenizer: digits and spaces may be split unlike in training, "
    generic = override_metadata(
        model, {PRE: "default"}, summary + "which lowers quality", "tradeoff"
    )
    fixes = (
        [UPDATE, generic] if model.build_lacks(tidy) else [override_metadata(model, {PRE: tidy})]
    )
    cause = f"This llama.cpp does not know the pre-tokenizer '{name[:80]}'"
    return finding("gguf-tokenizer-unknown", "tokenizer", cause, [model.shown(PRE)], fixes)


def _types(model: GgufModel) -> Iterator[Finding]:
    unknown = {name: t.dtype for name, t in model.tensors.items() if t.dtype.startswith("type ")}
    if unknown:
        kinds = units.some(sorted(set(unknown.values())))
        summary = "Use a standard quantization such as Q4_K_M, or the build that made this file"
        cause = f"{model.file} uses ggml {kinds}, which only an old, new or forked build reads"
        seen, fix = f"{model.file}: {units.some(unknown)}", advice("other-model", summary)
        unsure = {"confidence": "likely", "severity": "warning"}
        yield finding("gguf-type-unknown", "quantization", cause, [seen], [fix], **unsure)
