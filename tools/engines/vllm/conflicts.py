"""Flags that are each valid and that vLLM refuses together."""

from collections.abc import Iterator

from load_doctor.tools.engines.base import Conflict
from load_doctor.tools.engines.parsed import ParsedCommand
from load_doctor.tools.engines.vllm.adapter_flags import adapter_conflicts, speculation_conflicts


def _on(call: ParsedCommand, flag: str) -> bool:
    argument = call.named(flag)
    return argument is not None and not argument.negated


def conflicts(call: ParsedCommand) -> Iterator[Conflict]:
    needed = "--enable-log-requests"
    if (
        _on(call, "--enable-log-outputs")
        and not _on(call, needed)
        and needed in call.abilities.spellings
    ):
        yield Conflict(f"--enable-log-outputs needs {needed}", f"Add {needed}", add=(needed,))
    if _on(call, "--enable-per-request-metrics") and _on(call, "--disable-log-stats"):
        cause = "--enable-per-request-metrics needs the statistics that --disable-log-stats stops"
        yield Conflict(cause, "Keep the statistics", remove=("--disable-log-stats",))
    yield from _batch(call)
    yield from adapter_conflicts(call)
    yield from speculation_conflicts(call)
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
