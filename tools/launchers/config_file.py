"""The engine's own `--config` file, whose keys are flags."""

import json
from collections.abc import Sequence
from dataclasses import replace

from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.domain.findings import Location
from load_doctor.tools.engines.arguments import is_flag
from load_doctor.tools.launchers.launch import Launch
from load_doctor.tools.launchers.syntax.text import LaunchFiles, is_readable
from load_doctor.tools.launchers.syntax.words import Syntax, Word
from load_doctor.tools.launchers.syntax.yaml_nodes import Yaml, documents, scalar


def with_config(launch: Launch, start: int, files: LaunchFiles) -> Launch:
    """Inserts the file's flags before the command's own, which take precedence."""
    argv = launch.argv
    at = next((i for i, w in enumerate(argv) if i >= start and w.split("=")[0] == "--config"), None)
    if at is None or (argv[at] == "--config" and at + 1 == len(argv)):
        return launch
    end = at + (2 if argv[at] == "--config" else 1)
    name = argv[end - 1].removeprefix("--config=")
    rest = [*launch.words[start:at], *launch.words[end:]]
    path = None if launch.words[end - 1].unknown else launch.on_host(name)
    # A script may write the file before it starts the engine.
    text = launch.embedded(name)
    if text is None and path and (is_readable(path) or not launch.location):
        text = files.open(path)
    if text is None:
        return launch.running([*launch.words[:start], *rest]).with_unknown(f"the flags in {name}")
    root = next(iter(documents(text)), None)
    if root is None or not root.is_mapping:
        raise DoctorError(f"{name} holds no `flag: value` pairs")
    model = rest[:1] if rest and not is_flag(rest[0].value) else []
    words, disabled = config_words(root, skip="model" if model else "")
    location = launch.location or Location(path=str(text.path))
    launch = replace(launch, disabled=(*launch.disabled, *disabled), location=location)
    return launch.running([*launch.words[:start], *model, *words, *rest[len(model) :]])


def program_of(root: Yaml) -> tuple[str, ...] | None:
    """The engine that a standalone config file belongs to."""
    if root["model-path"] or root["model_path"]:
        return ("python3", "-m", "sglang.launch_server")
    return ("vllm", "serve") if root["model"].value else None


def config_words(root: Yaml, skip: str = "", only: str = "") -> tuple[list[Word], list[Word]]:
    """The flags that a file gives, and those that it names but leaves off."""
    underscores = any("_" in key.value for key, _ in root.pairs())

    def pair(words: Sequence[str]) -> str:
        key = words[0].lstrip("-").replace("-", "_" if underscores else "-")
        values = [scalar(word) for word in words[1:]]
        spelt = f"[{', '.join(values)}]" if values[1:] else "".join(values) or "true"
        return f"{key}: {spelt}"

    flow = root.node.flow_style
    syntax = Syntax(scalar, ", " if flow else None, "," if flow else "", pair)
    words: list[Word] = []
    disabled: list[Word] = []
    for key, value in (pair for pair in root.pairs() if only in ("", pair[0].value)):
        data, span = value.data(), value.span(syntax)
        flag = Word(f"--{key.value}", key.span(syntax).through(span))
        if data is False or data in ([], None) or key.value == skip:
            disabled.append(flag)
        elif data is True:
            words.append(flag)
        elif isinstance(data, list):
            words += [flag, *(Word(str(item), span) for item in data)]
        else:
            words += [flag, Word(json.dumps(data) if value.is_mapping else str(data), span)]
    return words, disabled
