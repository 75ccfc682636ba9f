"""GGUF tensors that disagree with the metadata, in architectures laid out like Llama."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from load_doctor.knowledge.models.gguf_model import GgufModel
from load_doctor.knowledge.models.leftovers import ENCODER, is_leftover
from load_doctor.knowledge.models.misfit import Misfit
from load_doctor.knowledge.operators.align import alignments
from load_doctor.knowledge.operators.alignment.readings import Heads
from load_doctor.knowledge.operators.gguf import (
    CONVERT_AGAIN,
    PER_LAYER,
    UPDATE,
    set_gguf_metadata,
)
from load_doctor.knowledge.operators.gguf_reconcile import (
    cut_gguf_vocabulary,
    pad_gguf_vocabulary,
    restore_gguf_key,
)
from load_doctor.knowledge.operators.gguf_search import reconcile_gguf
from load_doctor.knowledge.operators.tensors import leave_out
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.gguf.gguf_metadata import missing_key
from load_doctor.knowledge.rules.verdict import advice, finding
from load_doctor.tools import units
from load_doctor.tools.checkpoint.formats.gguf import Array
from load_doctor.tools.domain.change import Change
from load_doctor.tools.domain.coverage import Coverage
from load_doctor.tools.domain.findings import Finding, Fix
from load_doctor.tools.facts import Facts

STAGE = Stage.TENSORS
CODES = {
    "gguf-metadata-contradicts-tensors": "A dimension in the metadata is not the tensors' own.",
    "gguf-tensor-missing": "Tensors that the architecture needs are absent.",
    "gguf-tensor-shape": "Tensors have shapes that fit neither the metadata nor each other.",
    "gguf-tensor-unused": "llama.cpp refuses a file with tensors that it has no use for.",
}
MAX_LAYERS = 512  # llama.cpp's own limit.
_HEAD_NORMS = ("attn_q_norm", "attn_k_norm")
# Each architecture, with the per-head norms that its layers have.
_ARCHITECTURES = {
    "llama": (),
    "qwen2": (),
    "gemma": (),
    "qwen3": _HEAD_NORMS,
    "qwen3moe": _HEAD_NORMS,
}
_LAYER = re.compile(r"blk\.(\d{1,4})\.")
_OWN = re.compile(r"(blk\.\d+\.(attn|ffn)_\w+(\.\d+)?|output|rope_\w+)\.(weight|bias)$")
Shapes = dict[str, tuple[int, ...]]


def coverage(facts: Facts) -> Iterator[Coverage]:
    model = GgufModel.of(facts)
    if model and model.architecture in _ARCHITECTURES and facts.checkpoint.complete:
        yield Coverage(aspect="tensors", checked=True)


def check(facts: Facts) -> Iterator[Finding]:
    model = GgufModel.of(facts)
    if not model or model.architecture not in _ARCHITECTURES or not facts.checkpoint.complete:
        return
    numbers = [
        facts.checkpoint.weights[n].metadata.get("split.no", 0) for n in facts.checkpoint.loaded
    ]
    in_order = numbers == list(range(min(model.parts, len(numbers) + 1)))
    if not in_order or any(model.type_of(model.key(name)) == "arr" for name in PER_LAYER):
        return
    if (key := model.key("attention.layer_norm_rms_epsilon")) not in model.metadata:
        summary = f"Add --override-kv {key}=float:VALUE, with rms_norm_eps of the original config"
        fixes = restore_gguf_key(facts, key)
        yield missing_key(model, key, *fixes, advice("args", summary))
    stated = _stated(model)
    sized = stated["attention.head_count"] and stated["embedding_length"]
    if sized and (fixes := _alignments(model, _expected(model, stated))):
        cause = f"{model.file} has tensors under another name or shape than llama.cpp reads"
        yield finding("tensors-misaligned", "checkpoint-mismatch", cause, fixes=fixes)
        return
    measured = stated | _measured(model)
    measured |= _without_prediction_layers(model)
    if wrong := {name: value for name, value in measured.items() if value != stated.get(name)}:
        yield _contradiction(model, wrong)
    expected = _expected(model, measured)
    routers = (name for name in expected if "ffn_gate_inp" in name)
    needed = [*expected, *(name.replace("gate_inp", "down_exps") for name in routers)]
    # Experts that are stored one by one have a rule of their own.
    needed = [n for n in needed if n.replace("_exps", ".0") not in model.tensors]
    if missing := [name for name in needed if name not in model.tensors]:
        cause = f"{model.file} lacks {units.counted(len(missing), 'tensor')} that it needs"
        evidence = [f"missing: {units.some(missing)}", model.shown(model.key("block_count"))]
        yield finding(
            "gguf-tensor-missing",
            "checkpoint-mismatch",
            cause,
            evidence,
            [*reconcile_gguf(facts), CONVERT_AGAIN],
        )
    else:
        yield from _unused(model)
    if odd := [n for n in expected if n not in missing and _shape(model, n) != expected[n]]:
        cause = f"{model.file} has {units.counted(len(odd), 'tensor')} of the wrong shape"
        evidence = [f"{n}: {list(_shape(model, n))}, not {list(expected[n])}" for n in odd[:3]]
        fixes = [*pad_gguf_vocabulary(facts), *cut_gguf_vocabulary(facts)]
        fixes = [*(fixes or reconcile_gguf(facts)), CONVERT_AGAIN]
        yield finding("gguf-tensor-shape", "checkpoint-mismatch", cause, evidence, fixes)


def _alignments(model: GgufModel, expected: Shapes) -> list[Fix]:
    def misfit(changes: Sequence[Change]) -> Misfit:
        stored = model.facts.checkpoint.after(changes).tensors
        wanted = {name: shape for name, shape in expected.items() if name not in stored}
        flipped = {
            n: s for n, s in expected.items() if n in stored and s != stored[n].shape == s[::-1]
        }
        # Tensors that llama.cpp names itself are optional ones, such as biases.
        spare = [name for name in stored if name not in expected and not _OWN.match(name)]
        if wanted and "output.weight" not in stored and "token_embd.weight" in expected:
            wanted["output.weight"] = expected["token_embd.weight"]
        return Misfit(stored, wanted, flipped, spare)

    heads = Heads(model.number("attention.head_count_kv"), model.head_size("key"))
    return alignments(model.facts, misfit, heads)


def _shape(model: GgufModel, name: str) -> tuple[int, ...]:
    """ggml pads every shape with ones, so leading ones are ignored."""
    shape = model.tensors[name].shape
    while shape[:1] == (1,):
        shape = shape[1:]
    return shape


def _stated(model: GgufModel) -> dict[str, int]:
    names = ("block_count", "embedding_length", *PER_LAYER, "rope.dimension_count", "expert_count")
    stated = {name: model.number(name) for name in names}
    if model.key("attention.head_count_kv") not in model.metadata:
        stated["attention.head_count_kv"] = stated["attention.head_count"]
    return stated


def _rows(model: GgufModel, part: str) -> int:
    """The first dimension of one tensor of a layer, if nearly all layers agree on it."""
    names = [name for name in model.tensors if name.endswith(f".{part}.weight")]
    counts = Counter(shape[0] for name in names if (shape := _shape(model, name)))
    return next((rows for rows, count in counts.items() if 2 * count > len(names)), 0)


def _measured(model: GgufModel) -> dict[str, int]:
    """The dimensions that the tensors' shapes determine."""
    layers = [int(match[1]) for name in model.tensors if (match := _LAYER.match(name))]
    # Fewer layers than stated may be lost ones, so the count is only ever raised.
    found = {"block_count": max(max(layers, default=-1) + 1, model.number("block_count"))}
    found["embedding_length"] = hidden = _rows(model, "attn_norm")
    if _rows(model, "ffn_up") == _rows(model, "ffn_gate") and not model.number("expert_count"):
        found["feed_forward_length"] = _rows(model, "ffn_up")
    # The router has a row for each expert that it was trained with, so none of them is lost.
    if _rows(model, "ffn_gate_inp") == _rows(model, "ffn_down_exps"):
        found["expert_count"] = _rows(model, "ffn_gate_inp")
    queries, keys = _rows(model, "attn_q"), _rows(model, "attn_k")
    heads, rotary = model.number("attention.head_count"), model.number("rope.dimension_count")
    size = model.number("attention.key_length")
    if not size and not heads:
        size = rotary
    elif not size and queries == hidden:
        # The head size can be derived in three ways. Take the value that two of them give.
        by_kv = keys // (model.number("attention.head_count_kv") or heads)
        votes = Counter(filter(None, (hidden // heads, by_kv, rotary)))
        size = next((value for value, count in votes.items() if count > 1), 0)
    if size and queries % size == 0 and keys % size == 0 and keys == _rows(model, "attn_v"):
        found["attention.head_count"] = queries // size
        found["attention.head_count_kv"] = keys // size
        if rotary and model.architecture == "llama":
            found["rope.dimension_count"] = size
    return {name: value for name, value in found.items() if value}


def _without_prediction_layers(model: GgufModel) -> dict[str, int]:
    """Transformers does not load multi-token-prediction layers, so fine-tunes often lack them."""
    own = model.number("block_count") - model.number("nextn_predict_layers")
    stored = {int(match[1]) for name in model.tensors if (match := _LAYER.match(name))}
    absent = own < model.number("block_count") and len(stored) == own == max(stored, default=0) + 1
    return {"block_count": own, "nextn_predict_layers": 0} if absent else {}


def _contradiction(model: GgufModel, wrong: Mapping[str, int]) -> Finding:
    values: dict[str, Any] = {model.key(name): value for name, value in wrong.items()}
    said = ", ".join(f"{name} {value}" for name, value in wrong.items())
    return finding(
        "gguf-metadata-contradicts-tensors",
        "model-config",
        f"The metadata of {model.file} contradicts its tensors, which have {said}",
        [model.shown(key) for key in values],
        set_gguf_metadata(model.facts, values),
    )


def _expected(model: GgufModel, dimensions: Mapping[str, int]) -> Shapes:
    hidden, width = dimensions["embedding_length"], dimensions["feed_forward_length"]
    heads, kv_heads = dimensions["attention.head_count"], dimensions["attention.head_count_kv"]
    implied = hidden // heads if heads else 0
    key, value = (model.number(f"attention.{part}_length") or implied for part in ("key", "value"))
    layer: Shapes = {"attn_norm": (hidden,), "attn_output": (hidden, heads * key)}
    layer |= {"ffn_norm": (hidden,), **dict.fromkeys(_ARCHITECTURES[model.architecture], (key,))}
    if not _rows(model, "attn_qkv"):
        layer |= {"attn_q": (heads * key, hidden), "attn_k": (kv_heads * key, hidden)}
        layer |= {"attn_v": (kv_heads * value, hidden)}
    if experts := dimensions["expert_count"]:
        layer |= {"ffn_gate_inp": (experts, hidden)} if experts > 1 else {}
    else:
        layer |= {"ffn_gate": (width, hidden), "ffn_up": (width, hidden)}
        layer |= {"ffn_down": (hidden, width)}
    layers = range(min(dimensions["block_count"], MAX_LAYERS))
    shapes = {f"blk.{n}.{name}.weight": shape for n in layers for name, shape in layer.items()}
    shapes["output_norm.weight"] = (hidden,)
    if isinstance(tokens := model.metadata.get("tokenizer.ggml.tokens"), Array):
        shapes["token_embd.weight"] = (tokens.length, hidden)
        if "output.weight" in model.tensors:
            shapes["output.weight"] = (tokens.length, hidden)
    return shapes


def _unused(model: GgufModel) -> Iterator[Finding]:
    buffers = list(filter(is_leftover, model.tensors))
    stems = {n: re.sub(r"^blk\.\d+|(\.\d+)?\.\w+$", "", n) for n in model.tensors}
    lacking = {stem for stem in set(stems.values()) if model.build_lacks(stem)}
    # Ollama keeps an image encoder in the model's file, and llama.cpp reads one only by --mmproj.
    stored = list(filter(ENCODER.search, model.tensors))
    encoder, known = [] if model.facts.engine.server.importing else stored, {*buffers, *stored}
    unknown = [name for name, stem in stems.items() if stem in lacking and name not in known]
    text_only = leave_out(
        model.facts, encoder, "Leave the encoder out; images need a --mmproj file", "tradeoff"
    )
    drop = leave_out(model.facts, buffers, "Leave out these buffers and training state")
    # A tensor that this build has never heard of may be one that the model needs.
    for names, fix in ((buffers, drop), (encoder, text_only), (unknown, UPDATE)):
        if names:
            cause = f"llama.cpp has no use for {units.counted(len(names), 'tensor')} in this file"
            evidence = [f"{model.file}: {units.some(names)}"]
            yield finding("gguf-tensor-unused", "checkpoint-mismatch", cause, evidence, [fix])
