"""What goes wrong when a model is imported into Ollama, or run from its store."""

import json
import re
import shlex
from collections.abc import Iterator
from contextlib import suppress

from load_doctor.tools import units
from load_doctor.tools.engines.extras import Edit, Fault, Inspected
from load_doctor.tools.engines.ollama import program
from load_doctor.tools.engines.ollama.store import stored_model
from load_doctor.tools.engines.parsed import ParsedCommand
from load_doctor.tools.engines.versions import since

RUNS_JINJA = "0.30.0"
_TURNS = "{{- range .Messages }}%s{{ end }}%s"
_ROLE = '{{ if eq .Role "assistant" }}model{{ else }}user{{ end }}'
# Each format by the token that ends its turns, with its Go template.
_FORMATS = {
    "<|im_end|>": _TURNS
    % ("<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n", "<|im_start|>assistant\n"),
    "<|eot_id|>": _TURNS
    % (
        "<|start_header_id|>{{ .Role }}<|end_header_id|>\n\n{{ .Content }}<|eot_id|>",
        "<|start_header_id|>assistant<|end_header_id|>\n\n",
    ),
    "<end_of_turn>": _TURNS
    % (f"<start_of_turn>{_ROLE}\n{{{{ .Content }}}}<end_of_turn>\n", "<start_of_turn>model\n"),
    "<|end|>": _TURNS % ("<|{{ .Role }}|>\n{{ .Content }}<|end|>\n", "<|assistant|>\n"),
}
_OTHER_FORMAT = re.compile(r"<\|im_sep\|>|<\|channel\|>|<\|header_start\|>")
_BUILT_IN_FORMAT = re.compile("gemma4|gpt-?oss|laguna|nemotron_h.*")
_ENDS_ANSWER = re.compile(r"\.(?:Response|Content)\s*-?\}\}(?:\s|\{\{[^}]*\}\})*(<[^<>\s{}]+>)")
_ALWAYS_STOPS = ("<|im_end|>", "<|eot_id|>", "<|end|>", "<end_of_turn>", "<|endoftext|>")
_SMALLER_CACHE = re.compile("sliding_window|ssm|kv_lora|shared_kv|shortconv|full_attention")


def faults(call: ParsedCommand, seen: Inspected) -> Iterator[Fault]:
    model = call.get("model") or ""
    is_file = call.command.path(model).exists()
    if (
        not is_file
        and seen.machine.here
        and (stored := stored_model(model, call.command.environ()))
    ):
        for path, what in stored.damage(seen.deep):
            # Ollama does not download a blob again while a file of its name exists.
            advice = (
                f"Remove {path}, then run `ollama pull {shlex.quote(model)}` or create it again"
            )
            yield Fault("store-damaged", f"The stored model {model} is damaged: {what}", advice)
    yield from _architecture(call, seen)
    if is_file and seen.metadata and not call.named("--RENDERER"):
        yield from _stop(call, seen) if call.named("--TEMPLATE") else _template(call, seen)
    yield from _context(call, seen)


def _architecture(call: ParsedCommand, seen: Inspected) -> Iterator[Fault]:
    name = str(seen.metadata.get("general.architecture", ""))
    with suppress(OSError, ValueError, LookupError, TypeError):
        config = call.command.path(call.get("model") or "") / "config.json"
        converted = str(json.loads(config.read_bytes())["architectures"][0])
        # Go compares a string of up to 16 bytes as integers, so the binary does not hold it.
        name = name or (converted if len(converted) > 16 else "")
    if name and seen.program and program.lacks(seen.program, name):
        cause = f"Ollama {call.abilities.version} does not know the architecture '{name[:80]}'"
        yield Fault("import-architecture-unknown", cause, "Update Ollama")


def _template(call: ParsedCommand, seen: Inspected) -> Iterator[Fault]:
    stored, eos = str(seen.metadata.get("tokenizer.chat_template", "")), seen.end_token()
    end = next((token for token in _FORMATS if token in stored), "" if stored else eos)
    built_in = _BUILT_IN_FORMAT.fullmatch(str(seen.metadata.get("general.architecture")))
    if built_in or not (stored or end in _FORMATS):
        return
    if stored and (
        since(call.abilities.version, RUNS_JINJA)
        or not seen.program
        or program.recognizes(seen.program, stored) is not False
    ):
        return
    why = (
        "Ollama has no equivalent of the model's Jinja template" if stored else "the model has none"
    )
    cause = f"The Modelfile has no TEMPLATE, and {why}, so messages reach the model unformatted"
    fix: Edit | str = "Write the model's chat format as a TEMPLATE, in Go's template syntax"
    if end in _FORMATS and not _OTHER_FORMAT.search(stored):
        summary = f"Add a plain template whose turns end with {end}; it has no tool calls"
        fix = Edit(summary, add=("--TEMPLATE", _FORMATS[end], *_new_stop(call, end)))
    # Base models are often published with the chat template of their tuned version.
    named = re.search("(?i)instruct|chat", f"{seen.metadata.get('general.finetune')}")
    yield Fault("import-template-missing", cause, fix, True, certain=bool(named) or eos == end)


def _stops(call: ParsedCommand) -> list[str]:
    return [v for a in call.arguments if a.name.partition(".")[0] == "--stop" for v in a.values]


def _new_stop(call: ParsedCommand, token: str) -> tuple[str, ...]:
    stops = _stops(call)
    return () if token in stops else (f"--stop.{len(stops) + 1}" if stops else "--stop", token)


def _stop(call: ParsedCommand, seen: Inspected) -> Iterator[Fault]:
    template, eos = call.value("--TEMPLATE") or "", seen.end_token()
    ends = _ENDS_ANSWER.findall(template)
    stops = [eos, *_stops(call), *(end for end in _ALWAYS_STOPS if seen.token_id(end) is not None)]
    stop_ids = [seen.metadata.get(f"tokenizer.ggml.{name}_token_id") for name in ("eot", "eom")]
    if not ends or not eos or any(stop and stop in end for stop in stops for end in ends):
        return
    number = seen.token_id(ends[-1])
    if number is None or number not in stop_ids:
        cause = f"The TEMPLATE ends an answer with {ends[-1]}, and generation stops only at {eos}"
        fix = Edit(f"Stop at {ends[-1]}", add=_new_stop(call, ends[-1]))
        # A model that lacks the token was not trained on this template, and may end with its own.
        yield Fault("import-stop-missing", cause, fix, certain=number is not None)


def _context(call: ParsedCommand, seen: Inspected) -> Iterator[Fault]:
    def number(key: str) -> int:
        value = seen.metadata.get(f"{seen.metadata.get('general.architecture')}.{key}")
        return value if type(value) is int else 0

    machine, heads = seen.machine, number("attention.head_count")
    context = min(call.number("context"), number("context_length"))
    quantized = call.command.environ().get("OLLAMA_KV_CACHE_TYPE", "f16") != "f16"
    if (
        not (heads and machine.memory_total)
        or quantized
        or any(map(_SMALLER_CACHE.search, seen.metadata))
    ):
        return
    head = number("embedding_length") // heads
    width = sum(number(f"attention.{part}_length") or head for part in ("key", "value"))
    per_token = 2 * width * number("block_count") * number("attention.head_count_kv")
    on_gpus = sum(gpu.total for gpu in machine.gpus.visible)
    if context * per_token > machine.memory_total + on_gpus:
        cause = (
            f"A context of {context:,} tokens needs {units.size(context * per_token)} of KV cache"
        )
        cause += f", and this machine has {units.size(machine.memory_total + on_gpus)} of memory"
        # The rest is left for the weights, the compute buffers and other programs.
        room = ((machine.memory_available or 0) + on_gpus) // 4
        shorter = 1 << max(11, (room // per_token).bit_length() - 1)
        fix = Edit(f"Shorten the context to {shorter:,} tokens", add=("--num_ctx", str(shorter)))
        # Swap, or GPUs that the doctor cannot see, may make up a small difference.
        certain = context * per_token > 2 * (machine.memory_total + on_gpus)
        yield Fault("import-context-too-large", cause, fix, True, certain)
