"""The parallel sizes of a launch, read from its command and written back to it."""

from dataclasses import dataclass

from load_doctor.tools.domain.change import EditArgs
from load_doctor.tools.engines.invocation import Invocation
from load_doctor.tools.engines.traits import Traits

_EP_SIZE = ("--ep-size", "--expert-parallel-size", "--ep")
_EP_SWITCHES = ("--enable-ep-moe", "--enable-deepep-moe")
_ATTENTION_DP = ("--attn-dp-size", "--attention-data-parallel-size")


@dataclass(frozen=True)
class Layout:
    tp: int = 1
    pp: int = 1
    dp: int = 1
    ep: int = 0
    """The expert-parallel size; 0 without expert parallelism."""
    attention_dp: int = 1
    """SGLang's data-parallel attention: replicas of the attention within the TP group."""
    whole_dense: bool = False
    """Whether the dense layers of a mixture of experts are left unsplit (SGLang)."""
    nodes: int = 1

    @classmethod
    def of(cls, call: Invocation, traits: Traits) -> "Layout":
        tp, pp, dp = call.number("tp", 1), call.number("pp", 1), call.number("dp", 1)
        nodes = call.number("nodes", 1)
        if traits.experts_span_replicas:
            return cls(tp, pp, dp, tp * dp if call.is_on("ep") else 0, nodes=nodes)
        attention_dp = _number(call, *_ATTENTION_DP) or 1
        if call.named("--enable-dp-attention"):
            attention_dp, dp = dp, 1
        ep = tp if all_ranks_hold_experts(call) else _number(call, *_EP_SIZE)
        whole_dense = _number(call, "--moe-dense-tp-size") == 1
        return cls(tp, pp, dp, ep if ep > 1 else 0, attention_dp, whole_dense, nodes)

    @property
    def ranks(self) -> int:
        return self.tp * self.pp * self.dp

    @property
    def attention_tp(self) -> int:
        return max(1, self.tp // self.attention_dp)

    def expert_ranks(self, traits: Traits) -> int:
        return self.tp * self.dp if traits.experts_span_replicas else self.tp

    def expert_tp(self, traits: Traits) -> int:
        """The number of shards of each expert."""
        return max(1, self.expert_ranks(traits) // (self.ep or 1))

    def __str__(self) -> str:
        sizes = {"PP": self.pp, "DP": self.dp, "EP": self.ep, "attention DP": self.attention_dp}
        others = [f"{name} {size}" for name, size in sizes.items() if size > 1]
        return ", ".join([f"TP {self.tp}"] * (self.tp > 1 or not others) + others)

    def spelled(self) -> str:
        sizes = {"pipeline": self.pp, "data": self.dp, "expert": self.ep}
        others = [f"{name}-parallel size {size}" for name, size in sizes.items() if size > 1]
        return " with ".join([f"tensor-parallel size {self.tp}", *others])

    def edit(self, call: Invocation, traits: Traits) -> EditArgs:
        """The flag changes that give `call` this layout."""
        old = Layout.of(call, traits)
        merged = call.named("--enable-dp-attention") is not None
        sizes = {
            "tp": (old.tp, self.tp),
            "pp": (old.pp, self.pp),
            "dp": (old.attention_dp, self.attention_dp) if merged else (old.dp, self.dp),
            "nodes": (old.nodes, self.nodes),
        }
        values: dict[str, object] = {
            name: new if new > 1 else None for name, (was, new) in sizes.items() if new != was
        }
        if traits.experts_span_replicas and bool(old.ep) != bool(self.ep):
            values["ep"] = bool(self.ep) or None
        edit = call.setting(**values)
        remove, add = list(edit.remove), list(edit.add)
        own: list[tuple[tuple[str, ...], int, int]] = []
        if not merged:
            own.append((_ATTENTION_DP, old.attention_dp, self.attention_dp))
        if not traits.experts_span_replicas and not all_ranks_hold_experts(call):
            own.append((_EP_SIZE, old.ep, self.ep))
        for flags, was, new in own:
            if new != was:
                present = call.named(*flags)
                remove += [present.typed] if present else []
                add += [present.typed if present else flags[0], str(new)] if new > 1 else []
        return EditArgs(remove=remove, add=add)


def all_ranks_hold_experts(call: Invocation) -> bool:
    backend = call.named("--moe-a2a-backend")
    return bool(call.named(*_EP_SWITCHES) or (backend and backend.values != ("none",)))


def _number(call: Invocation, *flags: str) -> int:
    value = next(filter(None, map(call.value, flags)), "")
    return int(value) if value.isdecimal() and len(value) < 10 else 0
