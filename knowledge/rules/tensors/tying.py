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
from load_doctor.tools.domain.findings import Finding
from load_doctor.tools.facts import Facts

STAGE = Stage.TENSORS
CODES = {
    "output-matrix-missing": "The config wants an output matrix of its own, and none is stored.",
    "output-matrix-not-tied": "The config ties the output matrix, and a different one is stored.",
    "embedding-saved-as-head": "A tied matrix is stored under the output matrix's name only.",
    "config-bias-wrong": "The config and the tensors disagree on whether there are biases.",
}
TIE = "tie_word_embeddings"
# By model type: each config key, with a bias that it requires.
_QWEN3 = {"attention_bias": "self_attn.q_proj.bias"}
_BIASES = {
    "llama": {"attention_bias": "self_attn.o_proj.bias", "mlp_bias": "mlp.down_proj.bias"},
    "qwen3": _QWEN3,
    "qwen3_moe": _QWEN3,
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


def _tying(facts: Facts, layout: TensorLayout) -> Iterator[Finding]:
    checkpoint, tied = facts.checkpoint, layout.tied
    head, embedding = f"{HEAD}.weight", f"{layout.embedding}.weight"
    both = [checkpoint.tensors[name] for name in (head, embedding) if name in checkpoint.tensors]
    if not layout.has(layout.embedding):
        if not tied or head not in checkpoint.tensors:
            yield lost(facts, f"No file holds {embedding}")
            return
        fixes = rename_tensors(facts, {head: embedding})
        cause = f"The matrix that embedding and output share is stored only as {head}"
        yield about_config(
            facts, "embedding-saved-as-head", "checkpoint-mismatch", cause, [TIE], fixes
        )
    elif not tied and not layout.has(HEAD):
        yield _no_head(facts, head)
    elif tied and len(both) == 2 and not checkpoint.begin_alike(*both):
        cause = f"The config ties {head} to the embedding, and a different matrix is stored"
        fix = edit_config(facts, "Use the stored output matrix", {TIE: False})
        heeded = facts.abilities.prefers_stored_head and checkpoint.format == "safetensors"
        code, severity = "output-matrix-not-tied", "warning" if heeded else "error"
        yield about_config(facts, code, "model-config", cause, [TIE], [fix], severity=severity)


def _no_head(facts: Facts, head: str) -> Finding:
    if head in facts.checkpoint.index:
        return lost(facts, f"The index lists {head}, and no file holds it")
    summary = "Tie it to the embedding; the relaunch tells whether that is right"
    fixes = [edit_config(facts, summary, {TIE: True}), restore_by_hand(facts, head)]
    cause = (
        f"No file holds {head}. Either the model ties it to the embedding and the config is "
        "wrong, or the matrix is lost; the engine would start and talk nonsense"
    )
    return about_config(facts, "output-matrix-missing", "model-config", cause, [TIE], fixes)


def _biases(facts: Facts, layout: TensorLayout) -> Iterator[Finding]:
    # Quantizers store biases of zeros, and older configs have their own keys for real ones.
    if any(map(facts.config.get, ("quantization_config", "bias", "qkv_bias"))):
        return
    first = min(layout.layers)
    for key, last in _BIASES.get(str(facts.config.get("model_type")), {}).items():
        block = last.partition(".")[0]
        stored = [
            n for n in layout.layers[first] if n.startswith(f"{block}.") and n.endswith(".bias")
        ]
        real = any(any(facts.checkpoint.sample(layout.in_layer(first, n))) for n in stored)
        fix = edit_config(facts, f"Set {key} to match", {key: real})
        if real and last not in stored:
            cause = f"{facts.architecture} has biases on all of {block} or on none"
            cause += f", and these weights lack {last}"
            summary = "Name the architecture that it was trained as; Qwen2 has such biases"
            fix = advice("config", summary)
        elif facts.config.get(key) and not stored:
            cause = f"{key} is true, and no such bias is stored"
        elif real and not facts.config.get(key):
            cause = f"{key} is not true, so the stored biases would be left out"
        else:
            continue
        yield about_config(facts, "config-bias-wrong", "model-config", cause, [key], [fix])
