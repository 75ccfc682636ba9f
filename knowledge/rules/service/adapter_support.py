"""LoRA adapters of a kind or a size that the engine, or this command, does not allow."""

from collections.abc import Iterator
from itertools import islice

from load_doctor.knowledge.models.lora import CONFIG, Lora, loras
from load_doctor.knowledge.operators.companions import (
    from_edit,
    raise_lora_rank,
)
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.service.adapters import MERGE, fault
from load_doctor.knowledge.rules.verdict import advice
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
    "target_modules": "a regular expression as target_modules",
}
_SCALES = ("use_rslora", "alpha_pattern")
_ALL = ("all", "all-linear")
_PLAIN_INITS = ("gaussian", "eva", "orthogonal", "mica", "lora_ga")


def check(facts: Facts) -> Iterator[Finding]:
    readable = [lora for lora in loras(facts) if lora.is_lora]
    support = facts.engine.extras.lora(facts.environment) if readable else None
    if support is None:
        return
    for lora in readable:
        yield from islice(_kind(lora, support), 1)
        if edit := facts.engine.extras.lora_edit(facts.call, lora.settings):
            what = "adapts modules that the command leaves out"
            yield fault("adapter-above-limit", lora, what, [from_edit(edit)])
    largest, given = max(readable, key=lambda lora: lora.rank), facts.call.value(RANK_FLAG)
    limit = facts.call.syntax.size(given) if given else support.default_rank
    if limit and largest.rank > limit:
        what = f"has rank {largest.rank}, and {RANK_FLAG} is {limit}" + " by default" * (not given)
        fixes = raise_lora_rank(facts, largest.rank) or [MERGE]
        yield fault("adapter-above-limit", largest, what, fixes)


def _variants(lora: Lora, support: LoraSupport) -> dict[str, object]:
    """The settings of `_VARIANTS` that the adapter has at other than their plain value."""
    stated, rows = lora.settings, lora.facts.shape.vocab
    saved, targets = stated.get("modules_to_save") or (), stated.get("target_modules")
    added, init = lora.stored.document("added_tokens.json").data, stated.get("init_lora_weights")
    values = stated | {
        "modules_to_save": [name for name in saved if name not in support.saved_modules],
        "bias": stated.get("bias") != "none" and stated.get("bias"),
        "init_lora_weights": isinstance(init, str) and init.lower() not in _PLAIN_INITS and init,
        "added_tokens": [token for token, number in added.items() if 0 < rows <= number],
        "target_modules": isinstance(targets, str) and targets not in _ALL and targets,
    }
    return {key: values[key] for key in _VARIANTS if values.get(key)}


def _kind(lora: Lora, support: LoraSupport) -> Iterator[Finding]:
    used, title = _variants(lora, support), lora.facts.engine.title

    def uses(keys: list[str], verb: str) -> Finding:
        what = f"uses {units.some(_VARIANTS[key] for key in keys)}, which {title} {verb}"
        evidence = (f"{CONFIG}: {key} = {str(used[key])[:80]}" for key in keys)
        return fault("adapter-unsupported", lora, what, [MERGE], *evidence)

    if refused := [key for key in used if key in support.refused]:
        yield uses(refused, "refuses")
    ignored = [k for k in used if support.applied and k not in (*support.applied, "added_tokens")]
    # An engine that ignores rank_pattern sizes its buffers by r, and the matrices do not fit.
    if "rank_pattern" in ignored and lora.stored_ranks - {lora.settings.get("r")}:
        yield uses(["rank_pattern"], "cannot load")
    if "rank_pattern" not in used and (ranks := lora.stored_ranks - {lora.settings.get("r")}):
        what = f"has matrices of rank {max(ranks)}, and {CONFIG} says r = {lora.settings.get('r')}"
        yield fault("adapter-damaged", lora, what, [])
    if support.exact_names and lora.modules:
        saved = lora.settings.get("modules_to_save") or ()
        if others := [name for name in lora.others if not any(module in name for module in saved)]:
            what = f"holds {units.some(others, 2)}, which {title} refuses as no LoRA weight"
            yield fault("adapter-unsupported", lora, what, [MERGE])
        if stray := lora.foreign_prefix():
            what = f"has its modules under {stray}, so {title} would match none and ignore it"
            fix = advice("checkpoint", "Save it again from the model class that is served")
            yield fault("adapter-base-mismatch", lora, what, [fix])
    if ignored:
        found = uses(ignored, "does not apply")
        softer = {"severity": "warning", "fixes": [MERGE]}
        # With another scale than in training, the engine serves another adapter.
        yield found if set(ignored) & set(_SCALES) else found.model_copy(update=softer)
