"""Stored tensors that inference never reads: training state, recomputed buffers, dummy weights."""

import re

from load_doctor.knowledge.models.tensor_names import LAYER, parse
from load_doctor.tools.checkpoint.comparison import same_values
from load_doctor.tools.facts import Facts

IGNORED = re.compile(
    r"rotary_(pos_)?emb\.(inv_freq|cos_cached|sin_cached)|\.attn\.(masked_)?bias$"
    r"|\.(k|v|q|kv|prob)_(scale|zero_point)$"
)
"""Names that every engine's loader accepts or skips without an error."""
TRAINING = re.compile(
    r"(^|\.)(v_head|value_head|critic|optimizer|optim|ema|loss\w*|n_averaged|(global_)?step"
    r"|exp_avg(_sq)?|momentum_buffer|_extra_state|position_ids|inv_freq|causal_mask|masked_bias"
    r"|num_batches_tracked|running_(mean|var)|freqs_cis|rotary_emb|attn_rot_embd|grad|amax"
    r"|\w+_(ema|stats|count))"
    r"(\.|$)"
)
LORA = re.compile(r"\.lora_(A|B|embedding_[AB]|magnitude_vector)\b|\.modules_to_save\.")
ENCODER = re.compile(r"^(v|a|mm)\.|(^|\.)(vision_(tower|model)|visual|multi_modal_projector)\.")
TOO_MANY = "wrong number of tensors"
"""llama.cpp's words for a file with tensors that it did not read."""
_PACKED = ("Qidxs", "qweight", "weight_packed", "codes")


def is_leftover(name: str) -> bool:
    """Whether a tensor's name alone shows that inference never reads it."""
    return bool(TRAINING.search(name) or (IGNORED.search(name) and "rotary_" in name))


def placeholders(facts: Facts) -> list[str]:
    """Dummy scalars named `.weight` that a quantizer left beside the packed weights."""
    tensors = facts.checkpoint.tensors
    scalars = (n for n, tensor in tensors.items() if not tensor.shape and n.endswith(".weight"))
    return [n for n in scalars if any(n[: -len("weight")] + kind in tensors for kind in _PACKED)]


def unread(facts: Facts) -> set[str]:
    """The stored tensors that can be dropped without changing what the model computes."""
    tensors, rehearsal = facts.checkpoint.tensors, facts.rehearsal
    names = {*filter(is_leftover, tensors), *placeholders(facts), *idle_adapter(facts)}
    names |= _inert_in_gguf(facts)
    # While a tensor is missing, a stray one may be that tensor under another name.
    strays = set() if rehearsal.missing else {*rehearsal.unexpected, *rehearsal.ignored}
    # If the engine takes no layer at all, the strays are the model itself.
    layered = {name for name in tensors if parse(name).layer is not None} if strays else set()
    if layered and layered <= strays:
        return names
    stacks = {parse(name).module.partition(LAYER)[0] for name in tensors.keys() - strays}
    first = facts.shape.layers
    predicting = range(first, first + facts.shape.stated("prediction_layers"))
    for name in strays & tensors.keys():
        parsed = parse(name)
        stack, inside, _ = parsed.module.partition(LAYER)
        # A tensor of a module that the model has, such as a bias, takes part in its computation.
        attached = stack in stacks and (parsed.layer not in predicting or not inside)
        if not attached or (parsed.leaf == ".bias" and is_zero(facts, name)):
            names.add(name)
    return names


def _inert_in_gguf(facts: Facts) -> set[str]:
    """An encoder that only --mmproj could load, biases of zeros, and a copy of the embeddings."""
    checkpoint = facts.checkpoint
    if checkpoint.format != "gguf":
        return set()
    names, refusal = set(filter(ENCODER.search, checkpoint.tensors)), facts.rehearsal.refusal
    if not refusal or TOO_MANY not in refusal.message:
        return names
    names |= {
        name for name in checkpoint.tensors if name.endswith(".bias") and is_zero(facts, name)
    }
    head, embedding = map(checkpoint.tensors.get, ("output.weight", "token_embd.weight"))
    if head and embedding:
        files = checkpoint.files
        names |= (
            {"output.weight"}
            if same_values(files[head.file], head, files[embedding.file], embedding)
            else set()
        )
    return names


def is_zero(facts: Facts, name: str) -> bool:
    tensor = facts.checkpoint.tensors[name]
    size = tensor.end - tensor.start
    return size < 64 << 20 and facts.checkpoint.sample(name, size) == bytes(size)


def idle_adapter(facts: Facts) -> list[str]:
    """The LoRA tensors, if they add nothing. PEFT starts every B at zero."""
    adapter = [name for name in facts.checkpoint.tensors if LORA.search(name)]
    others = [name for name in adapter if ".lora_A" not in name]
    idle = others and all(".lora_B" in name and is_zero(facts, name) for name in others)
    return adapter if idle else []
