"""What a change gives up, among the things that a user may ask to keep."""

from math import prod

from load_doctor.knowledge.policy.arguments import is_mistyped, only_in
from load_doctor.knowledge.policy.identity import settings_of
from load_doctor.tools.domain.findings import Keep
from load_doctor.tools.engines.syntax import KEPT
from load_doctor.tools.facts import Facts

_CONFIG_KEYS: dict[Keep, tuple[str, ...]] = {
    "context": ("max_position_embeddings", "model_max_length", "max_seq_len", "context_length"),
    "dtype": ("dtype", "torch_dtype"),
}


def given_up(before: Facts, after: Facts) -> list[Keep]:
    removed = only_in(before.call, after.call)
    mistyped = [argument for argument in removed if is_mistyped(argument, before.call)]
    # What a respelling sets is what the user asked for.
    respelt = bool(mistyped) and mistyped == removed
    old, new = settings_of(before), settings_of(after)

    def edited(name: Keep) -> bool:
        keys = (key for key in old if key.rpartition(".")[2] in _CONFIG_KEYS.get(name, ()))
        return any(type(old[key]) is type(new.get(key)) and old[key] != new[key] for key in keys)

    return [
        name
        for name in KEPT
        if edited(name) or (not respelt and _launched(before, name) != _launched(after, name))
    ]


def _launched(facts: Facts, name: Keep) -> object:
    if name == "gpus":
        visible = {k: v for k, v in facts.variables.items() if "VISIBLE_DEVICES" in k}
        return prod(facts.call.number(setting, 1) for setting in KEPT[name]), visible
    return [facts.call.get(setting) for setting in KEPT[name]]
