"""A GGUF file that differs from the files it was converted from, in a way that no shape shows.

With one of these faults the model still writes fluent text, so no verifier would notice.
"""

from collections.abc import Iterator

from load_doctor.knowledge.models.conversion import PRE, Original
from load_doctor.knowledge.models.gguf_model import GgufModel
from load_doctor.knowledge.operators.gguf import restore_gguf_vocabulary, set_gguf_metadata
from load_doctor.knowledge.operators.gguf_reconcile import differs
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.verdict import finding
from load_doctor.tools import units
from load_doctor.tools.checkpoint.formats.gguf import Array
from load_doctor.tools.checkpoint.vocabulary import MERGES, PLACEHOLDER
from load_doctor.tools.domain.findings import Finding
from load_doctor.tools.facts import Facts

STAGE = Stage.CONFIG
CODES = {
    "gguf-differs-from-config": "A value that no shape shows differs from the original config.",
    "gguf-differs-from-tokenizer": "The vocabulary or its settings differ from the original's.",
}
_DEFAULTS: dict[str, float | str | None] = {
    "rope.freq_base": 10_000.0,
    "rope.scaling.type": "linear",
    "rope.scaling.factor": 1.0,
    "attention.layer_norm_rms_epsilon": None,
    "expert_used_count": None,
    "attn_logit_softcapping": None,
    "final_logit_softcapping": None,
}
"""The keys to compare, each with llama.cpp's default if it has one."""
_GRANITE = dict.fromkeys(
    ("attention.scale", "embedding_scale", "residual_scale", "logit_scale"), 1.0
)
_TEMPLATE, _ADD_BOS = "tokenizer.chat_template", "tokenizer.ggml.add_bos_token"


def check(facts: Facts) -> Iterator[Finding]:
    model = GgufModel.of(facts)
    if model and (original := Original.beside(model)):
        yield from _config(model, original)
        if original.token_settings:
            yield from _vocabulary(model, original)
            yield from _token_settings(model, original)


def _config(model: GgufModel, original: Original) -> Iterator[Finding]:
    by_flag = any(a.name.startswith(("--rope-", "--yarn-")) for a in model.facts.call.arguments)
    for name, default in (
        _DEFAULTS | (_GRANITE if "granite" in model.architecture else {})
    ).items():
        key, right = model.key(name), original.settings.get(name)
        used = model.metadata.get(key, default)
        if right is None or used is None or model.is_overridden(key) or not differs(used, right):
            continue
        stated, shown = key in model.metadata, f"{used:g}" if isinstance(used, float) else used
        effect = f"has {key} = {shown}" if stated else f"lacks {key}, so llama.cpp uses {shown}"
        cause = f"{model.file} {effect}, and the config.json beside it says {right}"
        fixes = set_gguf_metadata(model.facts, {key: right})
        found = finding("gguf-differs-from-config", "model-config", cause, fixes=fixes)
        # People stretch RoPE for a longer context and use more or fewer experts on purpose.
        stretched = isinstance(used, float) and isinstance(right, float) and used > right
        rope, scaling = name.startswith("rope."), name.startswith("rope.scaling")
        meant = (rope and (by_flag or (stated and stretched))) or name == "expert_used_count"
        # A config may have been given its scaling after the conversion.
        meant = meant or (scaling and original.rope_type == "yarn")
        yield found.model_copy(update={"severity": "warning"} if meant else {})


def _vocabulary(model: GgufModel, original: Original) -> Iterator[Finding]:
    own, merges = model.facts.companions.tokenizer.vocabulary, model.metadata.get(MERGES)
    wanted = len(original.tokenizer.pipeline["model"].get("merges") or ())
    blank = {number for token, number in own.items() if token.startswith(PLACEHOLDER)}
    lost = [t for t, number in original.tokenizer.added.items() if number in blank and t not in own]
    count = merges.length if isinstance(merges, Array) else wanted
    if (lost or count < wanted) and (fixes := restore_gguf_vocabulary(model.facts)):
        what = f"the tokens {units.some(lost)}" if lost else f"{wanted - count} merges"
        cause = f"{model.file} lacks {what} of the tokenizer.json beside it"
        yield finding("gguf-differs-from-tokenizer", "tokenizer", cause, fixes=fixes)


def _token_settings(model: GgufModel, original: Original) -> Iterator[Finding]:
    own, theirs = model.facts.companions.tokenizer.vocabulary, original.tokenizer.vocabulary
    if not own or any(own.get(token) != number for token, number in list(theirs.items())[::97]):
        return
    for key, right in original.token_settings.items():
        used = model.metadata.get(key)
        if used == right or model.is_overridden(key) or not _matters(model, original, key):
            continue
        said = "it" if key == _TEMPLATE else right
        cause = f"{model.shown(key)}, and the tokenizer beside it has {said}"
        fixes = set_gguf_metadata(model.facts, {key: right})
        yield finding("gguf-differs-from-tokenizer", "tokenizer", cause, fixes=fixes)


def _matters(model: GgufModel, original: Original, key: str) -> bool:
    """Publishers mend templates and end tokens, and many names mean the same pre-tokenizer."""
    used, right = model.metadata.get(key), original.token_settings[key]
    if key == _TEMPLATE:
        return used is None and not model.facts.companions.template_flag
    # SentencePiece has defaults of its own, in llama.cpp and in Transformers.
    if model.metadata.get("tokenizer.ggml.model") != "gpt2":
        return False
    if key == PRE:
        known = (None, "", "default", "gpt-2", "smollm", "qwen2", "llama-bpe")
        alike = (used, right) == ("llama-bpe", "dbrx")
        return not alike and (used in known or model.build_lacks(str(used)))
    adds_bos = model.metadata.get(_ADD_BOS, model.metadata.get(PRE) == "llama-bpe")
    if key == _ADD_BOS:
        agreed = original.tokenizer.settings.get("add_bos_token") in (None, right)
        return agreed and adds_bos != right and (used is not None or bool(right))
    return bool(adds_bos) if key.endswith("bos_token_id") else used is None
