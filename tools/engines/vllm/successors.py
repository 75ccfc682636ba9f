"""Flags that vLLM lost or never had. One applies only if the installed version lacks the flag."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from load_doctor.tools.engines.arguments import Argument
from load_doctor.tools.engines.successors import Successor, borrowed, dropped, renamed

_POOLING = ("--runner", "pooling")

EQUIVALENTS = {
    "eager": "--enforce-eager",
    "no_prefix_cache": "--no-enable-prefix-caching",
    "page": "--block-size {}",
    "seed": "--seed {}",
    "embedding": "--runner pooling",
    "metrics": "",
    "no_warmup": "",
}
SUCCESSORS: dict[str, Successor] = {
    "--task": Successor(
        "it was replaced by --runner and --convert",
        values={
            **dict.fromkeys(("auto", "transcription"), ()),
            "generate": ("--runner", "generate"),
            **dict.fromkeys(("embed", "embedding"), (*_POOLING, "--convert", "embed")),
            "classify": (*_POOLING, "--convert", "classify"),
        },
        words=_POOLING,
    ),
    "--guided-decoding-backend": renamed("--structured-outputs-config.backend", "{}"),
    "--guided-decoding-disable-any-whitespace": renamed(
        "--structured-outputs-config.disable_any_whitespace", "true"
    ),
    "--disable-log-requests": renamed("--no-enable-log-requests"),
    "--override-pooler-config": renamed("--pooler-config", "{}"),
    "--cuda-graph-sizes": renamed("--cudagraph-capture-sizes", "{}"),
    "--worker-use-ray": renamed("--distributed-executor-backend", "ray"),
    "--disable-mm-preprocessor-cache": renamed("--mm-processor-cache-gb", "0"),
    "--speculative-model": renamed("--speculative-config.model", "{}"),
    "--num-speculative-tokens": renamed("--speculative-config.num_speculative_tokens", "{}"),
    "--enable-reasoning": Successor("--reasoning-parser alone now switches reasoning on"),
    "--device": Successor("vLLM now takes the device from its build"),
    **dropped(
        "it set up a part of the old engine that is gone",
        *("--swap-space", "--num-scheduler-steps", "--multi-step-stream-outputs"),
        *("--use-v2-block-manager", "--num-lookahead-slots", "--preemption-mode"),
        *("--max-seq-len-to-capture", "--max-context-len-to-capture", "--engine-use-ray"),
        *("--disable-async-output-proc", "--disable-frontend-multiprocessing"),
        *("--scheduler-delay-factor", "--tokenizer-pool-size", "--tokenizer-pool-type"),
        *("--max-paddings", "--lora-extra-vocab-size", "--disable-logprobs-during-spec-decoding"),
    ),
    "--enable-ep-moe": borrowed("SGLang", "--enable-expert-parallel"),
    "--max-total-tokens": Successor(
        "it is SGLang's and TGI's flag", ("--max-model-len", "{}"), changes_behaviour=True
    ),
    "--bf16": borrowed("another server", "--dtype bfloat16"),
    "--fp16": borrowed("another server", "--dtype float16"),
}


def rope_successor(argument: Argument, config: Mapping[str, Any]) -> Successor | None:
    """An override replaces all RoPE settings at once, so the model's own must go into it."""
    if not config:
        return Successor("it was replaced by rope_parameters in --hf-overrides", by_hand=True)
    own = config.get("rope_parameters") or config.get("rope_scaling") or {"rope_type": "default"}
    with suppress(ValueError, TypeError, IndexError):
        given = json.loads(argument.values[0])
        if argument.name == "--rope-theta":
            given = {"rope_theta": given}
        elif "type" in given:
            given["rope_type"] = given.pop("type")
        theta = {key: config[key] for key in ("rope_theta",) if key in config}
        return renamed("--hf-overrides.rope_parameters", json.dumps(theta | own | given))
    return None
