"""An architecture or model type that the engine does not know, perhaps by another name."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from load_doctor.knowledge.models.tensor_layout import tensor_layout_of
from load_doctor.knowledge.operators.config import edit_config
from load_doctor.knowledge.operators.options import edit_settings
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.evidence import about_config
from load_doctor.knowledge.rules.verdict import advice
from load_doctor.tools.domain.findings import Family, Finding, Fix
from load_doctor.tools.facts import Facts

STAGE = Stage.CONFIG
CODES = {
    "architecture-alias": "The config calls a known architecture by a name that the engine lacks.",
    "architecture-unknown": "This version of the engine does not have the architecture.",
    "remote-code-needed": "The model's config class is code in the checkpoint.",
}
_TASK = re.compile(
    r"(For(CausalLM|ConditionalGeneration|TextEncoding|\w+Classification|RewardModeling)"
    r"|(Chat|LMHead|Embedding|Classification|Reward)?Model)$"
)
_WRAPPER = re.compile(r"^(FSDP|DDP|Liger|Unsloth|Fast|Flash|Patched)|WithValueHead$")
_SAME = {"llama2": "llama", "llama3": "llama", "codellama": "llama", "qwen25": "qwen2"}


def check(facts: Facts) -> Iterator[Finding]:
    types, config = facts.abilities.model_types, facts.config
    if not types or not facts.abilities.architectures or not facts.checkpoint.config:
        return
    model_type, name = str(config.get("model_type") or ""), facts.architecture
    checkpoint = facts.checkpoint
    if checkpoint.native or checkpoint.format == "gguf" or "speculators_config" in config:
        return
    code = _own_code(facts)
    if code and model_type not in types and not facts.call.is_on("trust_remote_code"):
        yield _needs_trust(facts, code)
    type_known, name_known = bool(code) or model_type in types, not name or _is_known(facts, name)
    if not config.get("architectures") and types.get(model_type) and not facts.pools:
        yield _alias(facts, model_type, "config.json names no architecture that writes text")
    elif type_known and name_known:
        yield from _contradiction(facts, model_type)
        yield from _not_native_yet(facts, name)
    elif not code and (meant := _meant_type(facts, model_type, name)):
        cause = f"{model_type if name_known else name} is unknown to the engine"
        cause = cause if model_type or not name_known else "config.json has no model_type"
        yield _alias(facts, meant, f"{cause}, and the model is a {types[meant]}")
    else:
        yield _unknown(facts, name if type_known or not name_known else model_type, bool(code))


def _own_code(facts: Facts) -> list[str]:
    listed = facts.config.get("auto_map")
    targets = [str(target) for target in listed.values()] if isinstance(listed, dict) else []
    files = {f"{target.rpartition('.')[0]}.py" for target in targets}
    return sorted(file for file in files if file in facts.checkpoint.files or "--" in file)


def _is_known(facts: Facts, name: str) -> bool:
    """vLLM looks in its registry, under any task's suffix, and then in Transformers."""
    abilities = facts.abilities
    listed = facts.config["architectures"]
    if any(other in abilities.architectures for other in listed):
        return True
    if name in abilities.dropped_architectures or name in abilities.plugin_architectures:
        return False
    if abilities.version and not abilities.falls_back_to_transformers:
        return False
    stem, known = _TASK.sub("", name), (*abilities.architectures, *abilities.model_types.values())
    if stem == name:
        return False
    model_type = str(facts.config.get("model_type"))
    no_causal_class = abilities.model_types.get(model_type) == ""
    return no_causal_class or any(_TASK.sub("", other) == stem for other in known)


def _bare(name: str) -> str:
    bare = re.sub(r"[\W_]", "", name.lower())
    return _SAME.get(bare, bare)


def _type_named(name: str, types: Iterable[tuple[str, str]]) -> str | None:
    stem = _bare(re.sub(r"(?i)forcausallm$|lmheadmodel$", "", _WRAPPER.sub("", name)))
    same = [t for t, cls in types if cls and stem in (_bare(t), _bare(_TASK.sub("", cls)))]
    return min(same, key=len, default=None)


def _meant_type(facts: Facts, model_type: str, name: str) -> str | None:
    """Goes by the config alone: architectures with the same tensors can compute differently."""
    types = facts.abilities.model_types
    if facts.version and facts.releases.first_with("architectures", name, facts.version):
        # A later release has this very name, so it is no misnomer.
        return None if not _is_known(facts, name) else _type_named(name, types.items())
    if name in facts.abilities.dropped_architectures and not types.get(model_type):
        return None
    if types.get(model_type):
        return model_type if types[model_type] != name else None
    if model_type in types:
        return None
    named = _type_named(name, types.items()) or _type_named(model_type, types.items())
    return named or _published_type(facts)


def _published_type(facts: Facts) -> str | None:
    published = str(facts.checkpoint.published_config.get("model_type"))
    return published if facts.abilities.model_types.get(published) else None


def _contradiction(facts: Facts, model_type: str) -> Iterator[Finding]:
    """The config names two different models, and the tensors fit only one of them."""
    types = facts.abilities.model_types
    named = _type_named(facts.architecture, types.items())
    if named is None or types.get(model_type) in (None, "", facts.architecture):
        return
    own, other = tensor_layout_of(facts, named), tensor_layout_of(facts, model_type)
    if own and other and own.layers:
        misfits = [
            any(a.missing()) or any(inside for _, inside in a.unexpected()) for a in (own, other)
        ]
        # Tensors with Qwen2's biases fit Llama too, which would leave the biases out.
        misfits[0] |= bool(other.blueprint.biased and not own.blueprint.biased and not misfits[1])
        if misfits[0] != misfits[1]:
            meant = model_type if misfits[0] else named
            cause = f"The config names two architectures, and the tensors are a {types[meant]}'s"
            yield _alias(facts, meant, cause)


def _finding(facts: Facts, code: str, cause: str, fixes: list[Fix], sure: bool = True) -> Finding:
    family: Family = "access" if code == "remote-code-needed" else "architecture"
    unsure: dict[str, Any] = {} if sure else {"confidence": "possible", "severity": "warning"}
    return about_config(
        facts, code, family, cause, ["architectures", "model_type"], fixes, **unsure
    )


def _alias(facts: Facts, meant: str, cause: str) -> Finding:
    name, types = facts.architecture, facts.abilities.model_types
    # A class for another task, such as classification, is kept when only the type was wrong.
    if not (name and _is_known(facts, name) and _type_named(name, types.items()) in (meant, None)):
        name = types[meant]
    stale = ["auto_map"] if "auto_map" in facts.config else []
    values = {"architectures": [name], "model_type": meant}
    fix = edit_config(facts, f"Call it {name}", values, stale)
    return _finding(facts, "architecture-alias", cause, [fix])


def _needs_trust(facts: Facts, code: list[str]) -> Finding:
    summary = f"Let the engine run {', '.join(code)} with your rights; read them first"
    fix = edit_settings(facts, summary, "risky", trust_remote_code=True)
    cause = "The model is defined by code in the checkpoint, which the engine runs only when told"
    return _finding(facts, "remote-code-needed", cause, [fix])


def _not_native_yet(facts: Facts, name: str) -> Iterator[Finding]:
    """Which Transformers an uninstalled release has is not known, so its fallback may fail."""
    abilities, title = facts.abilities, facts.engine.title
    if not abilities.published or name in abilities.architectures or facts.pools:
        return
    if first := facts.releases.first_with("architectures", name, facts.version):
        cause = (
            f"{title} {facts.version} does not implement {name}. It loads only if the "
            "Transformers back end, and the installed Transformers, support it"
        )
        fix = advice("package", f"Use {title} {first} or later, which implements it")
        yield _finding(facts, "architecture-unknown", cause, [fix], sure=False)


def _unknown(facts: Facts, name: str, has_code: bool) -> Finding:
    """`name` is the architecture, or the model type if only that is unknown."""
    abilities, title, releases = facts.abilities, facts.engine.title, facts.releases
    cause = f"{title} {facts.version} does not know {name}"
    last = abilities.dropped_architectures.get(name)
    last = last or releases.last_with("architectures", name, facts.version)
    typed = facts.transformers_releases.having("transformers_types", name)
    if first := facts.version and releases.first_with("architectures", name, facts.version):
        summary = f"Upgrade to {title} {first} or later, the first release that has {name}"
    elif plugin := abilities.plugin_architectures.get(name):
        summary = f"Install the plugin that it moved to: {plugin}"
    elif last:
        cause, summary = f"{cause} any more", f"Use {title} {last}, the last that had it"
    elif typed:
        since = "or later" if typed[-1] == facts.transformers_releases.newest else f"to {typed[-1]}"
        summary = f"Use a {title} that runs on transformers {typed[0]} {since}, which has {name}"
    else:
        summary = f"No {title} up to {releases.newest} lists {name}: use a later one if it does"
    # Plugins register architectures, and a checkpoint's own code may run through Transformers.
    own_code_runs = has_code and not last and abilities.falls_back_to_transformers
    sure = not abilities.plugins and not own_code_runs
    return _finding(facts, "architecture-unknown", cause, [advice("package", summary)], sure)
