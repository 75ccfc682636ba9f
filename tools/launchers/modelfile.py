"""`ollama create` with its Modelfile, and `ollama run`."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.domain.findings import Location
from load_doctor.tools.engines.arguments import is_flag
from load_doctor.tools.engines.ollama.modelfile import REPEATED, instruction, quoted, reworded
from load_doctor.tools.launchers.launch import UNNAMED, Launch
from load_doctor.tools.launchers.syntax.options import last, split_options
from load_doctor.tools.launchers.syntax.text import Edit, LaunchFiles, Text, is_readable
from load_doctor.tools.launchers.syntax.words import Span, Syntax, Word, implied

NAME = re.compile(r"(^|[._-])modelfile($|[._-])", re.I)
_LINE = re.compile(
    r"""\s*(?:\#.*|(?P<keyword>[A-Za-z]+)(?:(?<=PARAMETER)[ \t]+(?P<name>\w+)
    |(?<=MESSAGE)[ \t]+(?P<role>\w+))?[ \t]+
    (?P<value>\"{3}[\s\S]*?\"{3}|"(?!"")[\s\S]*?"|[^"\s].*?)[ \t]*$)""",
    re.I | re.M | re.X,
)
_SYNTAX = Syntax(quoted, separator=None, pair=instruction)
_VALUED = ("-f", "--file", "-q", "--quantize", "--keepalive", "--format", "--dimensions")


def from_command(launch: Launch, files: LaunchFiles) -> Iterator[Launch]:
    before, rest = split_options(launch.words[2:], _VALUED.__contains__)
    options = [*before, *split_options(rest[1:], _VALUED.__contains__)[0]]
    verb, created = (
        launch.argv[1:2],
        {ran[2:3] for ran in launch.earlier if ran[1:2] == ("create",)},
    )
    if launch.site and verb in (["create"], ["run"]):
        launch = launch.in_part("the store of the Ollama server there")
    if verb == ["create"]:
        named = last(options, "-f", "--file")
        path = launch.on_host(name := named.text if named else "Modelfile")
        # A script may write the file first.
        if path and (is_readable(path) or not (launch.location or launch.site)):
            yield from_file(files.open(path), launch)
        else:
            yield _without_model(launch, f"the model in {name}")
    elif verb in (["serve"], ["start"]):
        yield _without_model(launch, "the model, which the server's clients choose")
    elif verb == ["run"] and rest and (rest[0].value,) not in created:
        words = (*implied(*launch.argv[:2], "--FROM"), replace(rest[0], span=None, origin=None))
        yield replace(launch, words=words, wording=reworded, editable=False)


def _without_model(launch: Launch, unknown: str) -> Launch:
    words = (*implied(*launch.argv[:2], "--FROM"), Word(UNNAMED, unknown=unknown))
    return replace(launch, words=words, wording=reworded, partial=True)


def from_file(text: Text, launch: Launch) -> Launch:
    path, words, at = text.path or Path(), list[Word](), 0
    uses: Counter[str] = Counter()
    end = len(text.value.rstrip())
    while at < end:
        if not (line := _LINE.match(text.value, at)):
            number = text.line(len(text.value) - len(text.value[at:].lstrip()))
            raise DoctorError(
                f"{path.name}:{number} is no instruction, or its quotes are not closed"
            )
        at = line.end()
        if line["keyword"]:
            flag = f"--{line['name'] or line['keyword'].upper()}"
            uses[flag] += 1
            flag += f".{uses[flag]}" if flag in REPEATED and uses[flag] > 1 else ""
            words += _words(text, line, flag)
    if not uses["--FROM"]:
        raise DoctorError(f"{path.name} has no FROM line")

    def append(new: Sequence[str]) -> Edit:
        return text.edit(end, end, f"\n{instruction(new)}")

    first = next((word.span for word in words if word.value == "--FROM" and word.span), None)
    return replace(
        launch,
        words=(*implied(launch.argv[0], "create"), *words),
        cwd=str(path.parent),
        append=append,
        wording=reworded,
        location=Location(path=str(path), line=first.line if first else 1),
    )


def _words(text: Text, line: re.Match[str], flag: str) -> list[Word]:
    whole = Span(text, line.start("keyword"), line.end("value"), _SYNTAX)
    written = line["value"]
    marks = 3 if written.startswith('"""') else int(written.startswith('"'))
    value = written[marks : len(written) - marks]
    if flag.startswith(("--FROM", "--ADAPTER")):
        value = os.path.expanduser(value)  # noqa: PTH111
    value = f"{line['role']} {value}" if line["role"] else value
    if is_flag(value):
        return [Word(f"{flag}={value}", whole)]
    return [Word(flag, whole), Word(value, replace(whole, start=line.start("value")))]
