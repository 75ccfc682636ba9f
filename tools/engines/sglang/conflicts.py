"""Flags that SGLang's parser takes and its `check_server_args` then refuses."""

import re
from collections.abc import Iterator

from load_doctor.tools.engines.base import Conflict
from load_doctor.tools.engines.parsed import ParsedCommand
from load_doctor.tools.engines.requested import adapters, values


def conflicts(call: ParsedCommand) -> Iterator[Conflict]:
    name = call.get("served_name") or ""
    if ":" in name and "://" not in name and "--lora-paths" in call.abilities.spellings:
        plain = name.replace(":", "-")
        cause = f"The served name {name} has a colon, which SGLang keeps for `model:adapter`"
        yield Conflict(cause, f"Serve it as {plain}", add=("--served-model-name", plain))
    if call.named("--disable-cuda-graph-padding") and call.named("--enable-torch-compile"):
        cause = "--disable-cuda-graph-padding cannot be used with --enable-torch-compile"
        yield Conflict(cause, "Keep the padding", remove=("--disable-cuda-graph-padding",))
    if call.named("--disable-multimodal") and call.named("--enable-multimodal"):
        cause = "--disable-multimodal contradicts --enable-multimodal"
        yield Conflict(cause, "Keep --enable-multimodal", remove=("--disable-multimodal",))
    yield from _adapters(call)
    chunk, page = call.number("batched_tokens"), call.syntax.size(call.value("--page-size") or "")
    decodes_only = call.value("--disaggregation-mode") == "decode"
    if page and page > 0 and chunk % page and not decodes_only:
        whole = max(page, chunk - chunk % page)
        yield Conflict(
            f"{call.shown('batched_tokens')} is no multiple of the page size, {page}",
            f"Prefill in chunks of {whole} tokens",
            add=("--chunked-prefill-size", str(whole)),
        )


def _adapters(call: ParsedCommand) -> Iterator[Conflict]:
    flag = "--lora-paths"
    words = values(call, flag)
    if wrong := next((w for w in words if w.startswith("{") and '"lora_path"' not in w), None):
        meant = [re.sub(r'"(name|path)"(?=\s*:)', r'"lora_\1"', word) for word in words]
        cause = f"{flag} takes JSON with a lora_name and a lora_path, not {wrong!r}"
        yield Conflict(cause, "Name the keys so", add=(flag, *meant) * (tuple(meant) != words))
    names = [adapter.name for adapter in adapters(words, "lora_name", "lora_path")]
    if taken := next((name for name in names if names.count(name) > 1), None):
        yield Conflict(f"Two adapters are named {taken}", "Give each adapter a name of its own")
    limits = call.named("--max-lora-rank") and call.named("--lora-target-modules")
    if call.named("--enable-lora") and not words and not limits:
        cause = f"Without {flag}, --enable-lora needs --max-lora-rank and --lora-target-modules"
        yield Conflict(cause, "Give both, to suit the adapters that will be loaded later")
