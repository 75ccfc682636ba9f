"""The parts of a tensor's name, and the roles that the common naming conventions give a module."""

import re
from functools import lru_cache
from typing import NamedTuple

LAYER, EXPERT = "{layer}", "{expert}"
FUSED = {"qkv": ("q", "k", "v"), "kv": ("k", "v"), "gate_up": ("gate", "up")}
_LAYER = re.compile(r"(?:^|\.)(?:\w*layers?|h|\w*blocks?|blk|decoder|transformer)\.(\d+)(?=\.)")
_EXPERT = re.compile(r"(?:experts|ffn_(?:gate|up|down))\.(?:expert_)?(\d+)(?=\.)")
_LEAF = re.compile(
    r"\.((?:weight|bias)(?:[._].*)?|qweight|qzeros|scales|biases|g_idx|input_scale|SCB"
    r"|kernel|gamma|beta|scale|_extra_state)$"
)
_SAME_LEAF = {
    "": "weight",
    "kernel": "weight",
    "gamma": "weight",
    "scale": "weight",
    "beta": "bias",
}
_ATTENTION = re.compile(r"att|mixer")
_FEED_FORWARD = re.compile(r"mlp|ffn|feed_?forward|moe|expert")
_OTHER_MODEL = (
    r"(?:^|[._])(ema|ref|reference|teacher|critic|reward|target|old|mtp|nextn|draft|medusa|eagle"
    r"|vision|visual|audio)(?=[._])"
)
# Transformers, Meta, GGUF, Megatron, GPT-2, NeoX and nanoGPT. A name may have several roles.
_IN_LAYER = {
    "q": r"wq|q(_proj|_lin)?|(to|attn|linear)_q|query(_proj)?",
    "k": r"wk|k(_proj|_lin)?|(to|attn|linear)_k|key(_proj)?",
    "v": r"wv|v(_proj|_lin)?|(to|attn|linear)_v|value(_proj)?",
    "qkv": r"w?qkv(_proj)?|(attn|linear|to)_qkv|query_key_value|c_attn|w_pack|in_proj_weight",
    "kv": r"w?kv(_proj)?|key_value",
    "o": r"o(_proj)?|attn_output|to_out|linear_proj|attention:(wo|c_proj|dense|proj|out\w*)",
    "gate": r"gate(_proj)?|w1|ffn_gate(_exps)?|wi_0",
    "up": r"up(_proj)?|w3|ffn_up(_exps)?|wi(_1)?|(linear_)?fc_?1|c_fc|dense_h_to_4h|fc_in",
    "gate_up": r"gate_up(_proj)?|w1[23](_weight)?|input_linear|(linear_)?fc_?1|dense_h_to_4h",
    "down": r"down(_proj)?|w2(_weight)?|ffn_down(_exps)?|(linear_)?fc_?2|dense_4h_to_h|fc_out"
    r"|output_linear|feed-forward:(wo|c_proj|proj)",
    "router": r"gate|router|ffn_gate_inp|wg",
    "first_norm": r"input_(layer_?)?norm|(pre_)?att\w*n_(layer_?)?norm|ln_?1|norm_?1",
    "second_norm": r"post_att\w*n_(layer_?)?norm|(pre_)?(ffn|mlp|feedforward)_(layer_?)?norm"
    r"|ln_?2|norm_?2|final_layer_norm",
    "q_norm": r"(attn_)?(q|query)_(layer_?)?norm",
    "k_norm": r"(attn_)?(k|key)_(layer_?)?norm",
}
_OUTSIDE = {
    "embedding": r"embed(_tokens|_in|dings?)?|wte|(tok|token|word)_emb\w*",
    "head": r"lm_head|head|output(_layer)?|embed_out|unembed\w*",
    "final_norm": r"norm(_f)?|ln_f|(final|output)_(layer_?)?norm",
}


class Name(NamedTuple):
    module: str
    """With `{layer}` and `{expert}` in the place of their numbers."""
    leaf: str
    """Such as `.weight` or `.qzeros`. Empty for a bare parameter."""
    layer: int | None = None
    expert: int | None = None

    @property
    def pattern(self) -> str:
        return self.module + self.leaf

    @property
    def kind(self) -> str:
        return _SAME_LEAF.get(self.leaf[1:], self.leaf[1:])


@lru_cache(maxsize=1 << 17)
def parse(name: str) -> Name:
    numbers: list[int | None] = []
    for regex, placeholder in ((_LAYER, LAYER), (_EXPERT, EXPERT)):
        found = regex.search(name)
        numbers.append(int(found[1]) if found else None)
        name = name[: found.start(1)] + placeholder + name[found.end(1) :] if found else name
    leaf = _LEAF.search(name)
    return Name(name.removesuffix(leaf[0] if leaf else ""), leaf[0] if leaf else "", *numbers)


def numbered(pattern: str, layer: int | None, expert: int | None = None) -> str:
    pattern = pattern if layer is None else pattern.replace(LAYER, str(layer))
    return pattern if expert is None else pattern.replace(EXPERT, str(expert))


def block_of(module: str) -> str:
    """`attention` or `feed-forward` if a module lies inside one, and otherwise empty."""
    parent = module.partition(LAYER)[2].rpartition(".")[0].lower()
    return (
        "feed-forward"
        if _FEED_FORWARD.search(parent)
        else "attention" * bool(_ATTENTION.search(parent))
    )


@lru_cache(maxsize=4096)
def roles_of(module: str) -> frozenset[str]:
    last = module.removesuffix(f".{EXPERT}").rpartition(".")[2].lower()
    spellings, table = (
        (last, f"{block_of(module)}:{last}"),
        _IN_LAYER if LAYER in module else _OUTSIDE,
    )
    return frozenset(
        role for role, regex in table.items() if any(re.fullmatch(regex, s) for s in spellings)
    )


def is_of_other_model(stored: str, wanted: str) -> bool:
    """Whether `stored` belongs to an EMA copy, a draft head or another tower than `wanted`."""
    return bool(set(re.findall(_OTHER_MODEL, stored)) - set(re.findall(_OTHER_MODEL, wanted)))
