"""The command of a systemd service."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from load_doctor.tools.domain.findings import Location
from load_doctor.tools.launchers.env_file import read_env_file
from load_doctor.tools.launchers.launch import Launch, Variable
from load_doctor.tools.launchers.syntax.options import assignment
from load_doctor.tools.launchers.syntax.text import Edit, LaunchFiles, Text
from load_doctor.tools.launchers.syntax.words import Syntax, Word, double_quote, split_words

_SETTING = re.compile(r"^[ \t]*(\w+)[ \t]*=[ \t]*((?:.*\\[ \t]*\n(?:[ \t]*[#;].*\n)*)*.*)", re.M)


def _quote(value: str, like: str = "") -> str:
    value = value.replace("%", "%%").replace("$", "$$")
    plain = re.fullmatch(r"[^\s\"'\\;]+", value) and like[:1] != '"'
    return value if plain else double_quote(value)


_UNIT = Syntax(_quote, line_end=" \\")


def commands(text: Text, launch: Launch, files: LaunchFiles) -> Iterator[Launch]:
    settings = list(_SETTING.finditer(text.value))
    user = next((found[2].strip() for found in settings if found[1] == "User"), None)
    home = os.path.expanduser(f"~{user or ''}")  # noqa: PTH111
    env: dict[str, Variable] = {}

    def specifiers(token: str) -> tuple[str, str | None]:
        unknown = re.search("%[^%h]", token.replace("%%", ""))
        expanded = re.sub("%[%h]", lambda found: "%" if found[0] == "%%" else home, token)
        return expanded, unknown[0] if unknown else None

    def variables(token: str) -> tuple[str, str | None]:
        token, unknown = specifiers(token)
        missing = []

        def value(found: re.Match[str]) -> str:
            word = env.get(found[1] or found[2] or "", Variable(None)).word
            if word is None:
                missing.extend([found[0]] * (found[0] != "$$"))
                return "$" if found[0] == "$$" else found[0]
            # `${NAME}` stays one word, and `$NAME` is split.
            inside_quotes = token[:1] in "\"'"
            return double_quote(word.value) if found[1] and not inside_quotes else word.value

        expanded = re.sub(r"\$\$|\$\{(\w+)\}|^\$(\w+)$", value, token)
        return expanded, unknown or next(iter(missing), None)

    def words(found: re.Match[str], expand: bool = False) -> list[Word]:
        listed = split_words(text, _UNIT, variables if expand else specifiers, *found.span(2))
        return [w for w in listed if not (w.span and _in_comment(text, w.span.start))]

    launch = replace(launch, cwd="/")
    for found in settings:
        if found[1] == "Environment":
            for word in words(found):
                name, value = assignment(word)
                env[name] = Variable(value)
        elif found[1] == "WorkingDirectory":
            folder = specifiers(found[2].strip().removeprefix("-"))[0]
            launch = replace(launch, cwd=home if folder == "~" else folder)
    for found in settings:
        if found[1] == "EnvironmentFile":
            path = Path(specifiers(found[2].strip().removeprefix("-"))[0])
            if path.is_file() and os.access(path, os.R_OK):
                env.update(read_env_file(files.open(path)))
            elif not found[2].startswith("-"):
                launch = launch.with_unknown(f"the variables in {path}")

    starts = [found for found in settings if found[1] == "ExecStart" and found[2].strip()]
    for found in starts:
        program, *arguments = [_traced(w, env, text) for w in words(found, expand=True)] or [
            Word("")
        ]

        def declare(new: Mapping[str, str | None], at: int = found.start()) -> list[Edit]:
            lines = [
                f"UnsetEnvironment={name}\n"
                if value is None
                else f"Environment={_quote(f'{name}={value}')}\n"
                for name, value in new.items()
            ]
            return [text.edit(at, at, "".join(lines))]

        unset = [w.value for f in settings if f[1] == "UnsetEnvironment" for w in words(f)]
        yield replace(
            launch,
            words=(replace(program, value=program.value.lstrip("-:+!")), *arguments),
            env={**env, **dict.fromkeys(unset, Variable(None))},
            declare=declare,
            location=Location(path=str(text.path), line=text.line(found.start())),
        )


def _in_comment(text: Text, offset: int) -> bool:
    return re.match(r"\s*[#;]", text.around(offset + 1, offset)[0]) is not None


def _traced(word: Word, env: Mapping[str, Variable], text: Text) -> Word:
    """A word that is one variable, used only there, is edited where that is set."""
    found = re.fullmatch(r"\$\{?(\w+)\}?", word.span.written if word.span else "")
    source = env.get(found[1], Variable(None)).word if found else None
    if found and source and source.value == word.value and text.value.count(found[0]) == 1:
        return replace(word, origin=source.span)
    return word
