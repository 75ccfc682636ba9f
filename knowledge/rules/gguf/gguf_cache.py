"""llama.cpp's KV cache: its types against flash attention and the head size, and its length."""

import re
from collections.abc import Iterator

from load_doctor.knowledge.models.gguf_model import GgufModel
from load_doctor.knowledge.operators.options import edit_args, edit_settings
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.verdict import finding
from load_doctor.tools.checkpoint.formats.gguf import block_of
from load_doctor.tools.domain.findings import Finding, Fix
from load_doctor.tools.engines.arguments import parse_size
from load_doctor.tools.facts import Facts

STAGE = Stage.LAYOUT
CODES = {
    "cache-type-needs-flash-attention": "A quantized V cache is asked for without flash attention.",
    "cache-block-misfit": "A quantized cache's blocks do not divide the head size.",
    "context-suffix-ignored": "llama.cpp reads a context such as 32k as 32 tokens.",
    "context-below-request": "The user's request is longer than a slot's share of the context.",
}
_FLAGS = {"key": "--cache-type-k", "value": "--cache-type-v"}


def check(facts: Facts) -> Iterator[Finding]:
    if not facts.engine.loader.uses_ggml:
        return
    yield from _suffix(facts)
    yield from _too_short(facts)
    model, flash = GgufModel.of(facts), _has_flash_attention(facts)
    for part, flag in _FLAGS.items():
        kind = facts.call.value(flag)
        block = (block_of(kind) or 1) if kind else 1
        size = model.head_size(part) if model else 0
        if model and size % block and (flash or part == "value"):
            cause = f"A {kind} cache has blocks of {block}, and the {part} heads hold {size}"
            seen = [f"command: {flag} {kind}", f"{model.file}: head size {size}"]
            yield finding("cache-block-misfit", "quantization", cause, seen, [_unquantized(flag)])
        elif block > 1 and part == "value" and not flash:
            yield _needs_flash_attention(facts, f"{flag} {kind}")


def _has_flash_attention(facts: Facts) -> bool:
    call = facts.call
    if _is_switch(facts):
        return bool(call.named("--flash-attn") or call.from_variable("--flash-attn"))
    return call.value("--flash-attn") not in ("off", "disabled", "false", "0")


def _is_switch(facts: Facts) -> bool:
    """Before August 2025 the flag took no value, and flash attention was off without it."""
    declared = facts.abilities.spellings.get("--flash-attn")
    return declared is not None and declared.takes == "none"


def _unquantized(flag: str) -> Fix:
    summary = "Keep that cache in f16, which takes two to four times the memory"
    return edit_args(summary, [], [flag, "f16"], "tradeoff").model_copy(
        update={"gives_up": "dtype"}
    )


def _needs_flash_attention(facts: Facts, asked: str) -> Finding:
    words = ["--flash-attn"] if _is_switch(facts) else ["--flash-attn", "on"]
    fixes = [edit_args("Use flash attention", add=words), _unquantized(_FLAGS["value"])]
    cause = "llama.cpp can quantize the V cache only with flash attention, which is off"
    return finding(
        "cache-type-needs-flash-attention", "arguments", cause, [f"command: {asked}"], fixes
    )


def _suffix(facts: Facts) -> Iterator[Finding]:
    given = facts.call.get("context") or ""
    meant, read = parse_size(given), facts.engine.syntax.size(given)
    if meant and read is not None and meant != read:
        cause = f"llama.cpp ignores a number's suffix, so it reads {given} as {read} tokens"
        seen = [f"command: {facts.call.shown('context')}"]
        fix = edit_settings(facts, f"Write {meant}", context=meant)
        yield finding("context-suffix-ignored", "arguments", cause, seen, [fix], severity="warning")


def _too_short(facts: Facts) -> Iterator[Finding]:
    error, call = facts.report and facts.report.error, facts.call
    said = error and re.search(r"request \((\d+) tokens\) exceeds .{,40}\((\d+) ", error.message)
    if not said or not (context := call.number("context")):
        return
    needed, slots = int(said[1]), call.number("max_seqs", 1)
    # A power of two leaves room for the reply.
    longer = (1 << (needed + 64).bit_length()) * (slots if int(said[2]) < context else 1)
    summary = f"Raise the context to {longer}, which takes more memory"
    # A longer context gives nothing up, whatever --keep says.
    fixes = [
        edit_settings(facts, summary, context=longer).model_copy(update={"safety": "tradeoff"})
    ]
    if slots > 1 and needed < context and "--kv-unified" in facts.abilities.spellings:
        summary = f"Let the {slots} slots share the {context} tokens, so that one may use them all"
        fixes.insert(0, edit_args(summary, add=["--kv-unified"], safety="tradeoff"))
    cause = f"The request has {needed} tokens, and a slot holds {said[2]}"
    seen = f"command: {call.shown('context')} {call.shown('max_seqs')}".strip()
    yield finding("context-below-request", "arguments", cause, [seen], fixes, confidence="likely")
