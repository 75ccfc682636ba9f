"""A rope_theta that gets lost between the config formats of Transformers 4 and 5."""

from collections.abc import Iterator
from typing import Any

from load_doctor.knowledge.operators.config import edit_config, edit_overrides
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.evidence import about_config, in_config
from load_doctor.tools.domain.findings import Finding, Fix
from load_doctor.tools.facts import Facts
from load_doctor.tools.trial.symptoms import DEGENERATE

STAGE = Stage.CONFIG
CODES = {"rope-theta-lost": "New rotary settings replace the model's own, rope_theta too."}
THETA = "rope_theta"
# What vLLM falls back to, for the types whose loader is known. Transformers falls back to 10,000.
_VLLM_DEFAULTS = {"llama": 1e4, "mistral": 1e4, "qwen2": 1e6, "qwen3": 1e6, "qwen3_moe": 1e4}


def check(facts: Facts) -> Iterator[Finding]:
    config, kind = facts.checkpoint.config, str(facts.config.get("model_type"))
    if 0 < facts.environment.major("transformers") < 5:
        yield from _too_new(facts)
    if kind not in _VLLM_DEFAULTS or facts.environment.major("transformers") < 5:
        return
    own, scaling = config.get("rope_parameters"), config.get("rope_scaling")
    theta = (own.get(THETA) if isinstance(own, dict) else None) or config.get(THETA)
    if not isinstance(theta, int | float):
        return
    if _lacks_theta(scaling) and THETA not in config and theta != 1e4:
        fix = edit_config(facts, f"Keep {THETA} at {theta}", {THETA: theta})
        yield _finding(facts, "rope_scaling", theta, fix)
    # SGLang merges an override into the settings, and vLLM puts it in their place.
    replaces = facts.engine.loader.override_replaces_rope and THETA not in facts.overrides
    for key in ("rope_scaling", "rope_parameters") if replaces else ():
        if _lacks_theta(facts.overrides.get(key)) and theta != _VLLM_DEFAULTS[kind]:
            values = {key: facts.overrides[key] | {THETA: theta}}
            fix = edit_overrides(facts, f"Keep {THETA} at {theta}", values)
            yield _finding(facts, key, theta, fix)


def _too_new(facts: Facts) -> Iterator[Finding]:
    """Transformers 4 does not read rope_parameters, and silently takes its default theta."""
    shape = facts.shape
    own = shape.config.get("rope_parameters")
    if not isinstance(own, dict) or THETA not in own or THETA in shape.config:
        return
    scaling = {
        key: value for key, value in own.items() if key not in (THETA, "partial_rotary_factor")
    }
    values = {key: value for key, value in own.items() if key not in scaling}
    if scaling.get("rope_type", "default") != "default" and not shape.config.get("rope_scaling"):
        values["rope_scaling"] = scaling
    elif own[THETA] == 1e4:
        return
    summary = "Write the rotary settings as Transformers 4 reads them"
    fix = edit_config(facts, summary, {shape.prefix + key: value for key, value in values.items()})
    cause = f"Transformers 5 wrote this config, and version 4 may miss its {THETA} of {own[THETA]}"
    # Some releases of the engines read the new key by themselves.
    seen = facts.report and facts.report.error and facts.report.error.type == DEGENERATE
    unsure: dict[str, Any] = {"confidence": "likely", "severity": "error" if seen else "warning"}
    yield about_config(
        facts, "rope-theta-lost", "model-config", cause, ["rope_parameters"], [fix], **unsure
    )


def _lacks_theta(settings: object) -> bool:
    return isinstance(settings, dict) and bool(settings) and THETA not in settings


def _finding(facts: Facts, key: str, theta: float, fix: Fix) -> Finding:
    cause = f"{key} replaces the model's rotary settings and has no {THETA}, so the engine "
    cause += f"would take a default in the place of {theta}, and lose track of longer texts"
    at = None if key in facts.overrides else in_config(facts, key)
    return about_config(facts, "rope-theta-lost", "model-config", cause, [key], [fix], location=at)
