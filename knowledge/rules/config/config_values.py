"""Values in config.json that are of the wrong type, or left over from an earlier state."""

import re
from collections.abc import Iterator
from contextlib import suppress

from load_doctor.knowledge.operators.config import (
    QUANTIZATION_FILE,
    QUANTIZATION_SECTIONS,
    edit_config,
    remove_quantization_config,
)
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.evidence import about_config, in_config, stated
from load_doctor.knowledge.rules.verdict import finding
from load_doctor.tools.checkpoint.shape import KEYS
from load_doctor.tools.checkpoint.weights import FLOATS
from load_doctor.tools.domain.findings import Finding
from load_doctor.tools.facts import Facts

STAGE = Stage.CONFIG
CODES = {
    "config-value-type": "A value in config.json is of the wrong type.",
    "quantization-config-stale": "The config describes a quantization, and the weights are plain.",
}
_WHOLE = {key for keys in KEYS.values() for key in keys} | {"max_position_embeddings"}
_WHOLE |= {"bos_token_id", "eos_token_id", "pad_token_id", "num_experts_per_tok", "n_positions"}
_REAL = {"rms_norm_eps", "layer_norm_epsilon", "rope_theta", "attention_dropout"}
_SWITCHES = {"tie_word_embeddings", "attention_bias", "mlp_bias", "use_cache"}
_DTYPES = {"bf16": "bfloat16", "fp16": "float16", "fp32": "float32"}
_QUANTIZED = re.compile(r"scale|qweight|packed|absmax|quant|_blocks|SCB|codebook|Qidxs|W_q")


def check(facts: Facts) -> Iterator[Finding]:
    for key, value in facts.shape.config.items():
        if (meant := _meant(key, value)) is not None:
            cause = f"{key} is written as {value!r}, which the engine cannot use"
            fix = edit_config(facts, f"Correct {key}", {facts.shape.prefix + key: meant})
            yield about_config(facts, "config-value-type", "model-config", cause, [key], [fix])
    yield from _stale_quantization(facts)


def _meant(key: str, value: object) -> object:
    with suppress(ValueError, OverflowError):
        if key in _WHOLE and isinstance(value, str | float) and float(value).is_integer():
            return int(float(value))
        if key in _REAL and isinstance(value, str):
            return float(value)
    if not isinstance(value, str):
        return None
    if key in _SWITCHES:
        return {"true": True, "false": False}.get(value.lower())
    if key in ("torch_dtype", "dtype"):
        return _DTYPES.get(value.lower())
    return [value] if key == "architectures" else None


def _stale_quantization(facts: Facts) -> Iterator[Finding]:
    checkpoint = facts.checkpoint
    keys = [key for key in QUANTIZATION_SECTIONS if facts.config.get(key)]
    described = keys or QUANTIZATION_FILE in checkpoint.files
    if not described or not checkpoint.complete or checkpoint.format == "gguf":
        return
    section = facts.config[keys[0]] if keys else {}
    method = section.get("quant_method") if isinstance(section, dict) else None
    # These two can describe plain tensors: sparsity alone, or quantization while loading.
    if method == "torchao" or (method == "compressed-tensors" and "sparsity_config" in section):
        return
    tensors = checkpoint.tensors
    matrices = [t for name, t in tensors.items() if len(t.shape) > 1 and "weight" in name]
    if any(t.dtype not in FLOATS for t in matrices) or any(map(_QUANTIZED.search, tensors)):
        return
    cause = f"The config describes {method or 'quantized'} weights, and these are not quantized"
    evidence = [
        stated(facts, *keys) if keys else f"files: {QUANTIZATION_FILE}",
        f"tensors: all {len(matrices)} matrices are plain floats, with no scales",
    ]
    fixes, at = remove_quantization_config(facts), in_config(facts, QUANTIZATION_SECTIONS[0])
    yield finding("quantization-config-stale", "quantization", cause, evidence, fixes, location=at)
