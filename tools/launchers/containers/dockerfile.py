"""The command of a Dockerfile's last stage, with its variables and the files that it copies."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from load_doctor.tools.domain.findings import Location
from load_doctor.tools.launchers.containers.images import in_image, known_image
from load_doctor.tools.launchers.launch import Launch, Mount, Site, Variable
from load_doctor.tools.launchers.shell.script import commands_of
from load_doctor.tools.launchers.syntax.interpolation import interpolate, traced
from load_doctor.tools.launchers.syntax.options import assignment
from load_doctor.tools.launchers.syntax.text import Edit, LaunchFiles, Text
from load_doctor.tools.launchers.syntax.words import (
    SHELL,
    Span,
    Syntax,
    Word,
    double_quote,
    implied,
    split_words,
)

_INSTRUCTION = re.compile(
    r"""^[ \t]*([A-Za-z]+)[ \t]+(.*<<-?["']?(\w+)[\s\S]*?^\s*\3$|(?:.*\\[ \t]*\n+)*.*)""", re.M
)
_ECHOED = re.compile(r"(?:echo(?: -e)?|printf) '(#![^']*)'[\s\\]*>\s*([\w./-]+)")
_JSON_LIST = Syntax(double_quote, ", ", ", \\")


@dataclass(frozen=True)
class Build:
    arguments: Mapping[str, Word] = field(default_factory=dict)
    target: str = ""


@dataclass
class _Stage:
    image: str = ""
    workdir: str | None = None
    arguments: dict[str, Word] = field(default_factory=dict)
    env: dict[str, Variable] = field(default_factory=dict)
    copied: tuple[Mount, ...] = ()
    written: dict[str, Word] = field(default_factory=dict)
    ran: tuple[tuple[str, ...], ...] = ()
    entrypoint: Sequence[Word] | None = None
    command: Sequence[Word] = ()
    start: Span | None = None

    def lookup(self, name: str) -> Word | None:
        return self.env[name].word if name in self.env else self.arguments.get(name)

    def words(self, span: Span) -> list[Word]:
        return split_words(
            span.text, SHELL, lambda word: interpolate(word, self.lookup), span.start, span.end
        )

    def assignments(self, span: Span, legacy: bool) -> dict[str, Word]:
        words = self.words(span)
        if legacy and words[1:] and "=" not in words[0].value:
            return {words[0].value: replace(words[1], value=" ".join(w.value for w in words[1:]))}
        found = {}
        for word in (word for word in words if "=" in word.value):
            name, value = assignment(word)
            written = word.span.written.partition("=")[2].strip('"') if word.span else ""
            found[name] = traced(value, written, self.lookup, span.text)
        return found


def built(
    text: Text,
    outside: Launch,
    files: LaunchFiles,
    site: Site | None = None,
    entrypoint: Sequence[Word] | None = None,
    arguments: Sequence[Word] = (),
    build: Build | None = None,
) -> Launch:
    """What the image runs. The last four parameters are what a Compose service adds."""
    stage = _last_stage(text.without(r"(?m)^[ \t]*#.*\n"), outside, files, build or Build())
    # An empty variable is a placeholder for `docker run -e`.
    env = {
        name: variable if variable.word and variable.word.value else _placeholder(name)
        for name, variable in stage.env.items()
    }
    if site is None and (start := stage.start):

        def declare(variables: Mapping[str, str | None]) -> list[Edit]:
            at = start.text.value.rfind("\n", 0, start.start) + 1
            lines = (f"ENV {k}={double_quote(v)}\n" for k, v in variables.items() if v is not None)
            return [start.text.edit(at, at, "".join(lines))]

        where = Location(path=str(text.path), line=start.line)
        outside = replace(outside, env={}, declare=declare, location=where)
    site = site or Site("image")
    mounts = (*site.mounts, *reversed(stage.copied), Mount(None, "/"))
    workdir = site.workdir or stage.workdir
    site = replace(site, kind="image", image=stage.image, workdir=workdir, mounts=mounts)
    site = replace(site, embedded=stage.written)
    if entrypoint is None:
        entrypoint, arguments = stage.entrypoint, arguments or stage.command
    launch = replace(outside, env={**env, **outside.env})
    return in_image(launch, site, entrypoint, arguments, stage.ran)


def _placeholder(name: str) -> Variable:
    return Variable(Word(f"${name}", unknown=f"${name}, which is empty in the image"))


def _last_stage(text: Text, outside: Launch, files: LaunchFiles, build: Build) -> _Stage:
    stage = before_from = _Stage()
    named: dict[str, _Stage] = {}
    for found in _INSTRUCTION.finditer(text.value):
        name, span = found[1].upper(), Span(text, *found.span(2), SHELL)
        if name in ("RUN", "COPY") and found[3]:
            stage.written |= _here_document(stage, span)
        elif name == "RUN" and (echoed := _ECHOED.search(text.value, span.start, span.end)):
            script = re.sub(r"\\[ \t]*\n", "", echoed[1]).replace("\\n", "\n")
            stage.written[_inside(stage, echoed[2])] = Word(
                script, Span(text, *echoed.span(1), SHELL)
            )
        if name == "FROM":
            if build.target and build.target.lower() in named:
                break
            words = [w.value for w in before_from.words(span) if not w.value.startswith("--")]
            base = named.get("".join(words[:1]).lower(), _Stage("".join(words[:1])))
            stage = replace(base, arguments=dict(base.arguments), env=dict(base.env))
            stage.written = dict(base.written)
            named["".join(words[2:3]).lower()] = stage
        elif name == "ARG":
            inherited = before_from.arguments.get(found[2].strip())
            stage.arguments |= {found[2].strip(): inherited} if inherited else {}
            stage.arguments |= stage.assignments(span, legacy=False)
            declared = {word.value.partition("=")[0] for word in stage.words(span)}
            stage.arguments |= {k: word for k, word in build.arguments.items() if k in declared}
        elif name == "ENV":
            stage.env |= {k: Variable(v) for k, v in stage.assignments(span, legacy=True).items()}
        elif name == "WORKDIR":
            stage.workdir = _inside(stage, " ".join(word.value for word in stage.words(span)))
        elif name in ("COPY", "ADD"):
            stage.copied += _copied(stage, [w.value for w in stage.words(span)], text)
        elif name == "RUN":
            env = {k: Variable(word) for k, word in stage.arguments.items()} | stage.env
            script = re.sub(r"^(--\S+[\s\\]+)*(<<\S+\n)?", "", found[2])
            building = replace(outside, env=env, site=Site("image"))
            stage.ran += commands_of(Text(script), building, files)
        elif name == "ENTRYPOINT":
            stage.entrypoint, stage.start = _command(span), span
        elif name == "CMD":
            stage.command, stage.start = _command(span), stage.start or span
    return stage


def _inside(stage: _Stage, path: str) -> str:
    image = known_image(stage.image)
    return os.path.normpath(Path(stage.workdir or (image.workdir if image else "/"), path))


def _here_document(stage: _Stage, span: Span) -> dict[str, Word]:
    """The file that `COPY <<EOF path` or `RUN cat <<EOF > path` writes."""
    header, _, rest = span.written.partition("\n")
    target = re.search(r"(?:>\s*|^(?:--\S+ +)*<<\S+ +)([\w./-]+)", header)
    if target is None:
        return {}
    start, body = span.start + len(header) + 1, rest.rpartition("\n")[0]
    quoted = re.search("<<-?['\"]", header)
    content = body if quoted else re.sub(r"\\([$`\\])", r"\1", body)
    return {
        _inside(stage, target[1]): Word(content, Span(span.text, start, start + len(body), SHELL))
    }


def _copied(stage: _Stage, words: list[str], text: Text) -> tuple[Mount, ...]:
    """The build context is taken to be the Dockerfile's folder."""
    paths = [word for word in words if not word.startswith("--")]
    if any(word.startswith("--from") for word in words):
        return ()
    mounts = []
    for source in ((text.path or Path()).parent / name.lstrip("/") for name in paths[:-1]):
        into_folder = os.path.isfile(source) and paths[-1].endswith(("/", "."))  # noqa: PTH113
        target = f"{paths[-1]}/{source.name}" if into_folder else paths[-1]
        mounts.append(Mount(str(source), _inside(stage, target)))
    return tuple(mounts)


def _command(span: Span) -> Sequence[Word]:
    """The exec form is a JSON list. Anything else is given to a shell."""
    with suppress(ValueError):
        if isinstance(json.loads(re.sub(r"\\[ \t]*\n", "", span.written)), list):
            strings = re.compile(r'"(?:[^"\\]|\\[\s\S])*"').finditer(
                span.text.value, span.start, span.end
            )
            return [
                Word(
                    json.loads(re.sub(r"\\[ \t]*\n", "", found[0])),
                    Span(span.text, *found.span(), _JSON_LIST),
                )
                for found in strings
            ]
    return [*implied("sh", "-c"), Word(span.written, span)]
