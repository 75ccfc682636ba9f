"""The command of a systemd service."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from load_doctor.tools.domain.findings import Location
from load_doctor.tools.launchers.env_file import systemd_env_file
from load_doctor.tools.launchers.launch import Launch, Variable
from load_doctor.tools.launchers.syntax.options import assignment
from load_doctor.tools.launchers.syntax.text import Edit, LaunchFiles, Text, is_readable
from load_doctor.tools.launchers.syntax.words import (
    SHELL_ARRAY,
    Span,
    Syntax,
    Word,
    double_quote,
    split_words,
)

_UNIT_FOLDERS = [f"{root}/systemd/system" for root in ("/lib", "/usr/lib", "/run", "/etc")]
_SETTING = re.compile(r"^[ \t]*(\w+)[ \t]*=[ \t]*((?:.*\\[ \t]*\n(?:[ \t]*[#;].*\n)*)*.*)", re.M)


def _quote(value: str, like: str = "") -> str:
    value = value.replace("%", "%%").replace("$", "$$")
    plain = re.fullmatch(r"[^\s\"'\\;]+", value) and like[:1] != '"'
    return value if plain else double_quote(value)


_UNIT = Syntax(_quote, line_end=" \\")


def _unit_files(path: Path) -> list[Path]:
    """The unit and its drop-ins, in the order in which they apply. `path` is any one of them."""
    unit = path.parent.with_suffix("") if path.parent.name.endswith(".service.d") else path
    installed = str(unit.parent) in _UNIT_FOLDERS
    folders = [Path(folder) for folder in _UNIT_FOLDERS] if installed else [unit.parent]
    names = (re.sub(r"@[^.]+", "@", unit.name), unit.name)
    # Of drop-ins with one name, only that in the folder of the highest precedence counts.
    drop_ins = {f.name: f for d in folders for name in names for f in d.glob(f"{name}.d/*.conf")}
    main = [folder / unit.name for folder in folders if (folder / unit.name).is_file()]
    return [*main[-1:], *(drop_ins[name] for name in sorted(drop_ins))] or [path]


def _settings(texts: Sequence[Text]) -> dict[str, list[Span]]:
    """The values of each setting of [Service]. An empty value discards the earlier ones."""
    settings: dict[str, list[Span]] = defaultdict(list)
    for text in texts:
        for section in re.finditer(r"^\[Service\].*?(?=^\[|\Z)", text.value, re.M | re.S):
            for found in _SETTING.finditer(text.value, *section.span()):
                value = Span(text, *found.span(2), _UNIT)
                settings[found[1]] = [*settings[found[1]], value] if found[2].strip() else []
    return settings


def commands(text: Text, launch: Launch, files: LaunchFiles) -> Iterator[Launch]:
    settings = _settings([files.open(path) for path in _unit_files(text.path or Path())])
    user = "".join(span.written.strip() for span in settings["User"][-1:])
    home = os.path.expanduser(f"~{user}")  # noqa: PTH111
    env: dict[str, Variable] = {}

    def specifiers(token: str) -> tuple[str, str | None]:
        token = token.replace("\\\n", " ")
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
            missing.extend(filter(None, [word.unknown]))
            # `${NAME}` stays one word, and `$NAME` is split.
            inside_quotes = token[:1] in "\"'"
            return double_quote(word.value) if found[1] and not inside_quotes else word.value

        expanded = re.sub(r"\$\$|\$\{(\w+)\}|^\$(\w+)$", value, token)
        return expanded, unknown or next(iter(missing), None)

    def words(value: Span, expand: bool = False) -> list[Word]:
        source, expansion = value.text, variables if expand else specifiers
        listed = split_words(source, _UNIT, expansion, value.start, value.end)
        return [w for w in listed if not (w.span and _in_comment(source, w.span.start))]

    def path_of(value: Span) -> str:
        return specifiers(value.written.strip().removeprefix("-"))[0]

    folder = path_of(settings["WorkingDirectory"][-1]) if settings["WorkingDirectory"] else "/"
    launch = replace(launch, cwd=home if folder == "~" else folder)
    for name, word in (assignment(w) for value in settings["Environment"] for w in words(value)):
        env[name] = Variable(word)
    for value in settings["EnvironmentFile"]:
        path = Path(path_of(value))
        if is_readable(path):
            env |= systemd_env_file(files.open(path))
        elif not value.written.startswith("-"):
            launch = launch.with_unknown(f"the variables in {path}")
    unset = [word.value for value in settings["UnsetEnvironment"] for word in words(value)]
    earlier = (words(value, expand=True) for value in settings["ExecStartPre"])
    launch = replace(launch, earlier=tuple(tuple(w.value for w in line) for line in earlier))

    for start in settings["ExecStart"]:
        program, *arguments = _traced(words(start, expand=True), env, start.text) or [Word("")]

        def declare(new: Mapping[str, str | None], start: Span = start) -> list[Edit]:
            lines = [
                f"UnsetEnvironment={name}\n"
                if value is None
                else f"Environment={_quote(f'{name}={value}')}\n"
                for name, value in new.items()
            ]
            at = start.text.value.rfind("\n", 0, start.start) + 1
            return [start.text.edit(at, at, "".join(lines))]

        yield replace(
            launch,
            words=(replace(program, value=program.value.lstrip("-:+!")), *arguments),
            env={**env, **dict.fromkeys(unset, Variable(None))},
            declare=declare,
            location=Location(path=str(start.text.path), line=start.line),
        )


def _in_comment(text: Text, offset: int) -> bool:
    return re.match(r"\s*[#;]", text.around(offset + 1, offset)[0]) is not None


def _traced(words: Sequence[Word], env: Mapping[str, Variable], text: Text) -> list[Word]:
    """Words that come from a variable which is used only once are edited where that is set."""
    result: list[Word] = []
    for span, group in groupby(words, lambda word: word.span):
        own, found = list(group), re.fullmatch(r"\$\{?(\w+)\}?", span.written if span else "")
        source = env.get(found[1], Variable(None)).word if found else None
        if found and source and source.span and text.value.count(found[0]) == 1:
            if source.value == own[0].value:
                own = [replace(own[0], origin=source.span)]
            elif "{" not in found[0]:
                own = split_words(source.as_text(), SHELL_ARRAY, lambda word: (word, None))
        result += own
    return result
