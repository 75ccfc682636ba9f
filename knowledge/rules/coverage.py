"""What the rules could check of a launch, and what they could not."""

from collections.abc import Iterator
from contextlib import suppress

from load_doctor.knowledge.models.tensor_layout import tensor_layout_of
from load_doctor.knowledge.rules import RULE_ERRORS, modules
from load_doctor.tools.domain.coverage import Coverage
from load_doctor.tools.facts import Facts


def coverage_of(facts: Facts) -> list[Coverage]:
    """One entry for each aspect. It counts as checked if any rule has checked it."""
    found = {part.aspect: part for part in _readable(facts)}
    concerned = modules(facts.engine.loader.uses_ggml)
    for module in (module for module in concerned if hasattr(module, "coverage")):
        with suppress(*RULE_ERRORS):
            for part in module.coverage(facts):
                known = found.get(part.aspect)
                if part.checked or not (known and known.checked):
                    found[part.aspect] = part
    return list(found.values())


def _readable(facts: Facts) -> Iterator[Coverage]:
    checkpoint, abilities = facts.checkpoint, facts.abilities
    engine = f"{facts.engine.title} {facts.version or ''}".strip()
    no_engine = f"{engine} is not installed here"
    if facts.form and facts.form.site:
        no_engine = f"the launch does not say which {engine} it runs; give --engine-version"
    if facts.version:
        no_engine = f"{engine} is no release that I know; `doctor kb sync` adds new ones"
    no_model = "the model's files cannot be read from here"
    described = (
        checkpoint.config or checkpoint.format == "gguf" or "params.json" in checkpoint.files
    )
    listed = abilities.architectures or abilities.library_words
    gaps = {
        "flags": "" if abilities.flags else no_engine,
        "architecture": no_model if not described else "" if listed else no_engine,
        "tensors": _tensor_gap(facts) if described or checkpoint.format else no_model,
        "memory": f"it is not estimated for {facts.engine.title}",
    }
    if checkpoint.complete and not checkpoint.damage:
        gaps["weight hashes"] = _hash_gap(facts)
    return (Coverage(aspect=aspect, checked=not why, why=why) for aspect, why in gaps.items())


def _tensor_gap(facts: Facts) -> str:
    if not facts.checkpoint.complete:
        return "the weights are not all here, or not readable"
    layout = tensor_layout_of(facts)
    if layout and layout.blueprint.complete:
        return ""
    return "this architecture's tensors are known only from a rehearsal"


def _hash_gap(facts: Facts) -> str:
    checkpoint = facts.checkpoint
    entries = ((name, checkpoint.files[name]) for name in checkpoint.loaded)
    stored = {
        n: e for name, entry in entries for n, e in (entry.made_from or {name: entry}).items()
    }
    unproven = stored.keys() - set(checkpoint.integrity.confirmed)
    if not unproven:
        return ""
    if any(stored[name].remote or stored[name].awaited for name in unproven):
        return "the weights are not downloaded yet"
    recorded = unproven & set(checkpoint.provenance.records) - set(checkpoint.integrity.edited)
    return "large files are hashed only with --deep" if recorded else "no download recorded them"
