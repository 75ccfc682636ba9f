"""The engine command that an operator or a chart builds from a workload's settings."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from load_doctor.tools.engines.arguments import is_flag
from load_doctor.tools.launchers.clusters.kinds import Workload
from load_doctor.tools.launchers.config_file import config_words
from load_doctor.tools.launchers.launch import Launch
from load_doctor.tools.launchers.syntax.text import Edit
from load_doctor.tools.launchers.syntax.words import SHELL, Word, implied, split_words


def applied(workload: Workload, launch: Launch, arguments: Sequence[Word]) -> Launch:
    kind = workload.kind
    words, disabled = [], []
    for flag, path in kind.flags.items():
        setting = workload.get(path)
        parents, _, key = path.rpartition(".")
        parent = workload.get(parents) if parents else workload.node
        if setting.value not in ("", "0") and parent[key]:
            given, off = config_words(parent, only=key)
            words += [replace(word, value=flag) for word in given[:1]] + given[1:]
            disabled += [replace(word, value=flag, span=None) for word in off]
    if (keywords := workload.get(kind.keywords)).is_mapping:
        given, off = config_words(keywords, skip="model")
        # An empty string turns a switch on.
        words, disabled = words + [word for word in given if word.value], disabled + off
    if (more := launch.lookup(kind.flags_variable or "")) and not more.unknown:
        words += split_words(more.as_text(), SHELL, lambda word: (word, None))
    words += _engine_flags(workload, arguments)
    model = workload.word(kind.model)
    if found := re.fullmatch(r"hf://([^:?{]+).*|pvc\+hf://.*/([^/]+/[^/]+)", model.value):
        model = Word(found[1] or found[2])
    elif "{{" in model.value or not model.value:
        model = Word(model.value or "the model", unknown=model.value or "the model")
    named = any(word.value.partition("=")[0] == "--model" for word in words)
    program = implied(*(kind.program or "").split())
    return replace(
        launch,
        words=(*program, *([] if named else [model]), *words),
        disabled=tuple(disabled),
        append=partial(_append, workload),
    )


def _engine_flags(workload: Workload, arguments: Sequence[Word]) -> Iterator[Word]:
    own, dropping = workload.kind.own_flags, False
    for word in arguments:
        flag, equals, value = word.value.partition("=")
        dropping = (flag in own and not own[flag]) or (dropping and not is_flag(flag))
        if not dropping:
            yield replace(word, value=f"{own[flag]}{equals}{value}") if flag in own else word


def _append(workload: Workload, words: Sequence[str]) -> Edit:
    """As the flag's own setting where there is one, and otherwise in the list of arguments."""
    kind, (flag, *values) = workload.kind, words
    value: object = values[0] if values else True
    with suppress(ValueError):
        value = json.loads(values[0]) if values else True
    if flag in kind.flags and (edit := workload.put(kind.flags[flag], value)):
        return edit
    if kind.keywords:
        return workload.node.put([kind.keywords, flag.lstrip("-").replace("-", "_")], value)
    return workload.node.extend(kind.args or "args", list(words))
