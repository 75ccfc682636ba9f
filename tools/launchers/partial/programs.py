"""The engine behind a variable, an unknown wrapper, a server that embeds it, or an image."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from load_doctor.tools.engines.arguments import is_flag
from load_doctor.tools.launchers.containers.images import known_image, program_in
from load_doctor.tools.launchers.launch import Launch
from load_doctor.tools.launchers.partial.excerpts import ONLY_MENTIONS, commands_in
from load_doctor.tools.launchers.syntax.words import Word, implied

MAX_WRAPPER_WORDS = 100
_VLLM, _SGLANG = "vllm serve", "python3 -m sglang.launch_server"
# Commands that hand most of their flags to an engine, each with that engine's own command.
_EMBEDDING = {
    r"python\S* (-u )?-m (dynamo\.vllm|vllm\.entrypoints\.(api_server|openai\.run_batch))": _VLLM,
    r"trl vllm-serve|vllm run-batch|python\S* -m vllm": _VLLM,
    r"python\S* (-u )?-m (dynamo\.sglang|sglang_router\.launch_server)": _SGLANG,
    r"llama-cli|(server|main)(?= .*(\.gguf|-ngl|--n-gpu-layers))": "llama-server",
}
# What a command looks like when its program is in a variable, and the program that this suggests.
_IN_VARIABLE = {
    r"\S+ (-u )?(-m (vllm|sglang|dynamo)[._]|\S+\.py( |$))": "python3",
    r"\S*ollama\S* (serve|run|create)\b": "ollama",
    r"\S*sglang\S* serve\b": "sglang",
    r"\S*vllm\S* serve\b|\S+ serve .*--(tensor-parallel-size|max-model-len|gpu-memory)": "vllm",
    r"\S*(apptainer|singularity)\S* (exec|run) ": "apptainer",
    r"\S*compose\S* (.* )?up\b": "docker-compose",
    r"\S+ (run -|compose )": "docker",
    r"(?!\S*(bench|perplex|quant))\S+ (?=-)(.* )?(-ngl|--n-gpu-layers|--ctx-size) "
    r"|\S*llama\S*(server|bin)\S* (?!--(help|version))[-$]": "llama-server",
}
_STARTS_LAUNCH = re.compile(
    r"(python[\d.]*|vllm|sglang|ollama|docker|podman|apptainer|singularity|srun|bash) \S"
    r"|llama-server (?=(.* )?(-m|--model|-hf|--port|--host)\b)"
)


def candidates(launch: Launch) -> Iterator[Launch]:
    """Commands that an unknown one may stand for, the most likely first."""
    first, *rest = launch.words
    line = _line(launch.words)
    for pattern, program in _EMBEDDING.items():
        if found := re.match(rf"({pattern})(?= |$)", line):
            words = (*implied(*program.split()), *launch.words[len(found[0].split()) :])
            yield replace(launch.in_part(f"what `{found[0]}` adds"), words=words, embeds=True)
    if first.unknown:
        named = " ".join([re.sub(r"\s", "", first.value), *launch.argv[1:]])
        for pattern, program in _IN_VARIABLE.items():
            if re.match(pattern, named, re.I):
                yield launch.in_part(first.unknown).running([Word(program), *rest])
    if ONLY_MENTIONS.fullmatch(launch.program) and "exec" not in launch.argv[1:3]:
        return
    wrapped = launch.in_part(f"what `{first.value[:60]}` does with its command")
    for at, word in enumerate(launch.words[:MAX_WRAPPER_WORDS]):
        if at and _STARTS_LAUNCH.match(_line(launch.words[at:])):
            yield wrapped.running(launch.words[at:])
            return
        # As after `ssh host` or `tmux new`, where the command is one word.
        yield from (wrapped.running(words) for _, words in commands_in(word.value))


def of_image(launch: Launch) -> Launch | None:
    """An image that is named after an engine starts it, unless it is given another program."""
    program = program_in(launch.site.image) if launch.site else ()
    hidden = launch.program.endswith(".sh")
    words = launch.words[hidden:]
    if not program or (words and not is_flag(words[0].value) and launch.argv != ["serve"]):
        return None
    # An official image's entry point is known. But a chart or a tool may give it a command.
    if not (hidden or launch.partial) and launch.site and known_image(launch.site.image):
        return None
    what = f"the flags in {launch.argv[0] if hidden else 'the entry point of the image'}"
    own = [word for word in words if word.value != "serve"]
    return launch.in_part(what).running([*implied(*program), *own])


def _line(words: Sequence[Word]) -> str:
    """Without the program's folder."""
    return " ".join([words[0].value.rpartition("/")[2], *(word.value for word in words[1:])])
