"""Flags that are each valid and that vLLM refuses together."""

from collections.abc import Iterator

from load_doctor.tools.engines.base import Conflict
from load_doctor.tools.engines.parsed import ParsedCommand

_NEEDS = {
    "--enable-auto-tool-choice": "--tool-call-parser",
    "--enable-log-outputs": "--enable-log-requests",
}


def _on(call: ParsedCommand, flag: str) -> bool:
    argument = call.named(flag)
    return argument is not None and not argument.negated


def conflicts(call: ParsedCommand) -> Iterator[Conflict]:
    declared = call.abilities.spellings
    for flag, needed in _NEEDS.items():
        if not _on(call, flag) or _on(call, needed) or needed not in declared:
            continue
        cause = f"{flag} needs {needed}"
        if declared[needed].takes == "none":
            yield Conflict(cause, f"Add {needed}", add=(needed,))
        else:
            summary = f"Drop {flag}. To keep it, add {needed} with this model's format instead"
            yield Conflict(cause, summary, remove=(flag,))
    if _on(call, "--enable-per-request-metrics") and _on(call, "--disable-log-stats"):
        cause = "--enable-per-request-metrics needs the statistics that --disable-log-stats stops"
        yield Conflict(cause, "Keep the statistics", remove=("--disable-log-stats",))
    yield from _batch(call)
    model, serves = call.named("--model"), call.command.argv[call.start - 1] == "serve"
    if call.abilities.needs_positional_model and serves and model and model.values:
        cause = f"`vllm serve` refuses --model in {call.abilities.version}"
        given = any(not argument.typed for argument in call.arguments)
        summary = "Name the model without the flag"
        yield Conflict(cause, summary, remove=(model.typed,), add=() if given else model.values)


def _batch(call: ParsedCommand) -> Iterator[Conflict]:
    batch, chunked = call.number("batched_tokens"), call.named("--enable-chunked-prefill")
    whole_prompt = call.number("context") if chunked and chunked.negated else 0
    needed = max(call.number("max_seqs"), whole_prompt)
    if 0 < batch < needed:
        other = call.shown("context" if needed == whole_prompt else "max_seqs")
        yield Conflict(
            f"A batch of {batch} tokens is too small for {other}",
            f"Raise the batch to {needed} tokens",
            add=("--max-num-batched-tokens", str(needed)),
        )
