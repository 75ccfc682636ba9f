"""Flags that SGLang's parser takes and its `check_server_args` then refuses."""

from collections.abc import Iterator

from load_doctor.tools.engines.base import Conflict
from load_doctor.tools.engines.parsed import ParsedCommand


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
    chunk, page = call.number("batched_tokens"), call.syntax.size(call.value("--page-size") or "")
    decodes_only = call.value("--disaggregation-mode") == "decode"
    if page and page > 0 and chunk % page and not decodes_only:
        whole = max(page, chunk - chunk % page)
        yield Conflict(
            f"{call.shown('batched_tokens')} is no multiple of the page size, {page}",
            f"Prefill in chunks of {whole} tokens",
            add=("--chunked-prefill-size", str(whole)),
        )
