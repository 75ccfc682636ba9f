"""Switches in the config that disagree with the tensors: the tied output matrix, and biases."""

from collections.abc import Iterator

from load_doctor.knowledge.models.tensor_layout import HEAD, TensorLayout, outline_of
from load_doctor.knowledge.operators.config import edit_config
from load_doctor.knowledge.operators.files import restore_by_hand
from load_doctor.knowledge.operators.tensors import rename_tensors
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.evidence import about_config
from load_doctor.knowledge.rules.tensors.tensor_names import is_wrapped
from load_doctor.knowledge.rules.tensors.tensor_set import lost
from load_doctor.knowledge.rules.verdict import advice
from load_doctor.tools.checkpoint.checkpoint import Checkpoint
from load_doctor.tools.domain.findings import Family, Finding, Fix, Severity
from load_doctor.tools.facts import Facts

STAGE = Stage.TENSORS
CODES = {
    "output-matrix-missing": "The config wants an output matrix of its own, and none is stored.",
    "output-matrix-not-tied": "The config ties the output matrix, and a different one is stored.",
    "embedding-saved-as-head": "A tied matrix is stored under the output matrix's name only.",
    "config-bias-wrong": "The config and the tensors disagree on whether there are biases.",
}
TIE = "tie_word_embeddings"
# By model type: each config key, the block that it affects, and a bias that it requires.
_BIASES = {
    "llama": {
        "attention_bias": ("self_attn.", "self_attn.o_proj.bias"),
        "mlp_bias": ("mlp.", "mlp.down_proj.bias"),
    },
    **{
        kind: {"attention_bias": ("self_attn.", "self_attn.q_proj.bias")}
        for kind in ("qwen3", "qwen3_moe")
    },
}


def check(facts: Facts) -> Iterator[Finding]:
    layout = outline_of(facts)
    if layout is None or not layout.layers or is_wrapped(facts):
        return
    if not layout.blueprint.complete:
        # The output matrix's name is unknown, but it alone has as many rows as the embedding.
        rows = layout.rows(layout.embedding)
        tall = sum(tensor.shape[:1] == (rows,) for tensor in layout.tensors.values())
        if facts.config.get(TIE) is False and tall == 1 and not layout.has(HEAD):
            yield _no_head(facts, f"{HEAD}.weight")
    else:
        yield from _tying(facts, layout)
        yield from _biases(facts, layout)


def _finding(
    facts: Facts, code: str, key: str, cause: str, *fixes: Fix, severity: Severity = "error"
) -> Finding:
    family: Family = "checkpoint-mismatch" if code == "embedding-saved-as-head" else "model-config"
    return about_config(facts, code, family, cause, [key], fixes, severity=severity)


def _tying(facts: Facts, layout: TensorLayout) -> Iterator[Finding]:
    checkpoint, tied = facts.checkpoint, facts.config.get(TIE, layout.blueprint.tied)
    head, embedding = f"{HEAD}.weight", f"{layout.embedding}.weight"
    if not layout.has(layout.embedding):
        if not tied or head not in checkpoint.tensors:
            yield lost(facts, f"No file holds {embedding}")
            return
        fixes = rename_tensors(facts, {head: embedding})
        cause = f"The matrix that embedding and output share is stored only as {head}"
        yield _finding(facts, "embedding-saved-as-head", TIE, cause, *fixes)
    elif not tied and not layout.has(HEAD):
        yield _no_head(facts, head)
    elif tied and _differ(checkpoint, head, embedding):
        cause = f"The config ties {head} to the embedding, and a different matrix is stored"
        fix = edit_config(facts, "Use the stored output matrix", {TIE: False})
        heeded = facts.abilities.prefers_stored_head and checkpoint.format == "safetensors"
        severity: Severity = "warning" if heeded else "error"
        yield _finding(facts, "output-matrix-not-tied", TIE, cause, fix, severity=severity)


def _differ(checkpoint: Checkpoint, *names: str) -> bool:
    stored = [checkpoint.tensors[name] for name in names if name in checkpoint.tensors]
    return len(stored) == 2 and not checkpoint.begin_alike(*stored)


def _no_head(facts: Facts, head: str) -> Finding:
    if head in facts.checkpoint.index:
        return lost(facts, f"The index lists {head}, and no file holds it")
    tie = edit_config(
        facts, "Tie it to the embedding; the relaunch tells whether that is right", {TIE: True}
    )
    cause = (
        f"No file holds {head}. Either the model ties it to the embedding and the config is "
        "wrong, or the matrix is lost; the engine would start and talk nonsense"
    )
    return _finding(facts, "output-matrix-missing", TIE, cause, tie, restore_by_hand(facts, head))


def _biases(facts: Facts, layout: TensorLayout) -> Iterator[Finding]:
    # Quantizers store biases of zeros, and older configs have their own keys for real ones.
    if any(map(facts.config.get, ("quantization_config", "bias", "qkv_bias"))):
        return
    first = min(layout.layers)
    for key, (block, last) in _BIASES.get(str(facts.config.get("model_type")), {}).items():
        stored = [n for n in layout.layers[first] if n.startswith(block) and n.endswith(".bias")]
        real = any(any(facts.checkpoint.sample(layout.in_layer(first, n))) for n in stored)
        fix = edit_config(facts, f"Set {key} to match", {key: real})
        if real and last not in stored:
            cause = f"{facts.architecture} has biases on all of {block[:-1]} or on none"
            cause += f", and these weights lack {last}"
            summary = "Name the architecture that it was trained as; Qwen2 has such biases"
            fix = advice("config", summary)
        elif facts.config.get(key) and not stored:
            cause = f"{key} is true, and no such bias is stored"
        elif real and not facts.config.get(key):
            cause = f"{key} is not true, so the stored biases would be left out"
        else:
            continue
        yield _finding(facts, "config-bias-wrong", key, cause, fix)
