"""Values in config.json that are of the wrong type, or left over from an earlier state."""

import re
from collections.abc import Iterator
from contextlib import suppress

from load_doctor.knowledge.operators.config import edit_config
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.evidence import in_config, stated
from load_doctor.tools.checkpoint.shape import KEYS
from load_doctor.tools.domain.change import HideFile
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
_PLAIN = ("BF16", "F16", "F32")
_QUANTIZED = re.compile(r"scale|qweight|packed|absmax|quant|_blocks|SCB|codebook|Qidxs|W_q")
_SECTIONS = ("quantization_config", "compression_config")


def check(facts: Facts) -> Iterator[Finding]:
    for key, value in facts.shape.config.items():
        if (meant := _meant(key, value)) is not None:
            yield Finding(
                code="config-value-type",
                family="model-config",
                confidence="proven",
                cause=f"{key} is written as {value!r}, which the engine cannot use",
                evidence=[stated(facts, key)],
                fixes=[edit_config(facts, f"Correct {key}", {facts.shape.prefix + key: meant})],
                location=in_config(facts, key),
            )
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
    keys = [key for key in _SECTIONS if facts.config.get(key)]
    files = [name for name in ("hf_quant_config.json",) if name in checkpoint.files]
    if not (keys or files) or not checkpoint.complete or checkpoint.format == "gguf":
        return
    section = facts.config[keys[0]] if keys else {}
    method = section.get("quant_method") if isinstance(section, dict) else None
    # These two can describe plain tensors: sparsity alone, or quantization while loading.
    if method == "torchao" or (method == "compressed-tensors" and "sparsity_config" in section):
        return
    matrices = [
        t for name, t in checkpoint.tensors.items() if len(t.shape) > 1 and "weight" in name
    ]
    if any(t.dtype not in _PLAIN for t in matrices) or any(
        map(_QUANTIZED.search, checkpoint.tensors)
    ):
        return
    fix = edit_config(facts, f"Remove {(keys or files)[0]}", remove=keys)
    hidden = [HideFile(file=name) for name in files]
    yield Finding(
        code="quantization-config-stale",
        family="quantization",
        confidence="proven",
        cause=f"The config describes {method or 'quantized'} weights, and these are not quantized",
        evidence=[
            stated(facts, *keys) if keys else f"files: {files[0]}",
            f"tensors: all {len(matrices)} matrices are plain floats, with no scales",
        ],
        fixes=[fix.model_copy(update={"changes": [*fix.changes, *hidden]})],
        location=in_config(facts, _SECTIONS[0]),
    )
