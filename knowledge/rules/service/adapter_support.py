"""LoRA adapters of a kind or a size that the engine, or this command, does not allow."""

from collections.abc import Iterator

from load_doctor.knowledge.models.lora import CONFIG, Lora, loras
from load_doctor.knowledge.operators.companions import (
    from_edit,
    raise_lora_rank,
)
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.service.adapters import MERGE, fault
from load_doctor.tools import units
from load_doctor.tools.domain.findings import Finding
from load_doctor.tools.engines.extras import RANK_FLAG, LoraSupport
from load_doctor.tools.facts import Facts

STAGE = Stage.LAYOUT
CODES = {"adapter-above-limit": "An adapter's rank or modules exceed what the command allows."}
# The keys of adapter_config.json that make an adapter more than plain LoRA.
_VARIANTS = {
    "use_dora": "DoRA",
    "modules_to_save": "whole modules in modules_to_save",
    "bias": "trained biases",
    "lora_bias": "a LoRA bias",
    "init_lora_weights": "an initialization that changes the base model's weights",
    "alora_invocation_tokens": "activated LoRA",
    "layer_replication": "replicated layers",
    "use_bdlora": "block-diagonal LoRA",
    "use_qalora": "QALoRA",
    "trainable_token_indices": "trained token embeddings",
    "use_rslora": "rank-stabilized scaling",
    "rank_pattern": "ranks that differ by module",
    "alpha_pattern": "scales that differ by module",
    "added_tokens": "added tokens",
}
_PLAIN_INITS = ("true", "false", "gaussian", "eva", "orthogonal", "mica", "lora_ga")


def check(facts: Facts) -> Iterator[Finding]:
    readable = [lora for lora in loras(facts) if lora.is_lora]
    support = facts.engine.extras.lora(facts.environment) if readable else None
    if support is None:
        return
    for lora in readable:
        yield from _kind(lora, support)
        if edit := facts.engine.extras.lora_edit(facts.call, lora.settings):
            what = "adapts modules that the command leaves out"
            yield fault("adapter-above-limit", lora, what, [from_edit(edit)])
    largest, given = max(readable, key=lambda lora: lora.rank), facts.call.value(RANK_FLAG)
    limit = facts.call.syntax.size(given) if given else support.default_rank
    if limit and largest.rank > limit:
        what = f"has rank {largest.rank}, and {RANK_FLAG} is {limit}" + " by default" * (not given)
        fixes = raise_lora_rank(facts, largest.rank) or [MERGE]
        yield fault("adapter-above-limit", largest, what, fixes)


def _kind(lora: Lora, support: LoraSupport) -> Iterator[Finding]:
    settings, title = dict(lora.settings), lora.facts.engine.title
    saved = settings.get("modules_to_save") or ()
    settings["modules_to_save"] = [name for name in saved if name not in support.saved_modules]
    settings["bias"] = settings.get("bias") not in (None, "none") and settings["bias"]
    init = str(settings.get("init_lora_weights", True))
    settings["init_lora_weights"] = init.lower() not in _PLAIN_INITS and init
    added, rows = lora.stored.document("added_tokens.json").data, lora.facts.shape.vocab
    settings["added_tokens"] = [token for token, number in added.items() if 0 < rows <= number]
    used = [key for key in _VARIANTS if settings.get(key)]
    # Without support for rank_pattern, the matrices of another rank do not fit their buffers.
    uneven = lora.stored_ranks - {settings.get("r")} and support.applied
    refused = [
        k
        for k in used
        if k in support.refused or (k == "rank_pattern" and uneven and k not in support.applied)
    ]
    ignored = [
        k for k in used if support.applied and k not in support.applied and k != "added_tokens"
    ]
    if keys := refused or ignored:
        verb = "refuses" if refused else "does not apply"
        what = f"uses {units.some(_VARIANTS[key] for key in keys)}, which {title} {verb}"
        evidence = (f"{CONFIG}: {key} = {str(settings[key])[:80]}" for key in keys)
        found = fault("adapter-unsupported", lora, what, [MERGE], *evidence)
        yield (
            found if refused else found.model_copy(update={"severity": "warning", "fixes": [MERGE]})
        )
    elif (
        support.refuses_other_tensors
        and lora.modules
        and (others := [n for n in lora.others if not any(m in n for m in saved)])
    ):
        what = f"holds {units.some(others, 2)}, which {title} refuses as no LoRA weight"
        yield fault("adapter-unsupported", lora, what, [MERGE])
