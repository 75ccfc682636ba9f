"""Turns a repaired engine command into the smallest edit of the user's launch.

Every edit is read back. One that does not give exactly the repaired command is refused.
"""

import difflib
import json
import os
import re
import shlex
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from pathlib import Path

from load_doctor.tools.domain.change import Change, EditLaunch
from load_doctor.tools.domain.command import Command
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.engines.abilities import Abilities
from load_doctor.tools.engines.arguments import Argument
from load_doctor.tools.engines.invocation import Invocation
from load_doctor.tools.engines.syntax import Setting
from load_doctor.tools.launchers.containers.images import gibibytes
from load_doctor.tools.launchers.flag_edits import Arguments, by_flag, flag_edits
from load_doctor.tools.launchers.form import Form, read_forms
from load_doctor.tools.launchers.launch import RENDERED, Site
from load_doctor.tools.launchers.syntax.text import Edit, LaunchFiles, applied
from load_doctor.tools.text import decode

MOST_RENDERS = 30
_SIZES: tuple[Setting, ...] = ("tp", "pp", "dp")


class Unwritable(DoctorError):
    """The repair cannot be put into the launch as it is written."""


def rewrite(
    form: Form,
    abilities: Abilities,
    wanted: Command,
    changes: Sequence[Change] = (),
    linked: Sequence[str] = (),
) -> Form:
    """The launch, edited so that it runs `wanted`. Nothing is written to disk.

    `linked` names host folders that a container needs in addition to the command's paths.
    """
    result = _rewritten(form, abilities, wanted, changes, linked)
    return _in_sources(form, result, abilities) if form.launch.rendering else result


def _rewritten(
    form: Form,
    abilities: Abilities,
    wanted: Command,
    changes: Sequence[Change],
    linked: Sequence[str],
) -> Form:
    before, after = (Invocation(form.engine, abilities, c) for c in (form.command, wanted))
    old, new = by_flag(before), by_flag(after)
    if form.launch.script:
        new = {
            k: v for k, v in new.items() if k in old or v[-1] is not after.argument("served_name")
        }
    differing = [key for key in {**old, **new} if _meaning(old.get(key)) != _meaning(new.get(key))]
    words: Arguments = {
        k: wanted.argv[new[k][-1].start : new[k][-1].end] if k in new else None for k in differing
    }
    env = {
        k: v for k, v in wanted.env.items() if k not in form.command.env or form.command.env[k] != v
    }

    written = by_flag(form.written(abilities))
    if hidden := [key for key in differing if len(old.get(key, [])) > len(written.get(key, []))]:
        raise Unwritable(f"{hidden[0]} is put together while the script runs")

    result = form
    for change in (*changes, EditLaunch(mounts=_unmounted(form.after(changes), words, linked))):
        if isinstance(change, EditLaunch):
            mended = [e for f in result.launch.flaws if f.kind in change.mend for e in f.mend]
            result = _edited(result, mended + (result.site.change(change) if result.site else []))
    if _resources(result) != _resources(form.after(changes)) and form.elsewhere:
        raise Unwritable("its resources cannot be changed where they are written")
    inside = {
        key: added and [_inside(result, word) for word in added] for key, added in words.items()
    }
    # Settings are added one at a time, since two of them may need the same new parent key.
    for part in [{k: v} for k, v in inside.items()] if result.launch.append else [inside]:
        result = _edited(result, list(flag_edits(result, abilities, part)))
    result = _with_variables(result, env)
    if _unresolved(result) - _unresolved(form):
        raise Unwritable("a new value would be expanded where it is written")

    read, expected = (
        by_flag(Invocation(form.engine, abilities, f.as_read)) for f in (result, form)
    )
    expected |= {key: new.get(key, []) for key in differing}
    for key in {**read, **expected}:
        is_off = key not in read and all(argument.negated for argument in expected[key])
        same_name = (
            key in differing and key in new and new[key][-1] is after.argument("served_name")
        )
        if not (is_off or same_name) and _meaning(read.get(key)) != _meaning(expected.get(key)):
            raise Unwritable(f"{key} cannot be changed where it is written")
    return result


def _unresolved(form: Form) -> set[str]:
    """The variables and substitutions in the command that have no known value."""
    found = (re.findall(r"[$%`]\{?\w*", word.value) for word in form.launch.words if word.unknown)
    return {name for names in found for name in names}


def _resources(form: Form) -> dict[str, list[str]]:
    """Named as a chart's values would name them."""
    site = form.site or Site("container")
    shm = site.shm and f"{gibibytes(site.shm)}Gi"
    given = {"gpus": site.gpus, "size": site.machines, "shm-size": shm}
    return {name: [str(value)] for name, value in given.items() if value}


def _in_sources(form: Form, target: Form, abilities: Abilities) -> Form:
    """Finds the edits of values files or patches that render to the launch `target`."""
    from load_doctor.tools.launchers import tracing

    rendering = form.launch.rendering
    assert rendering

    def settings(of: Form) -> dict[str, list[str]]:
        flags = by_flag(of.written(abilities))
        env = of.launch.command().env
        return {
            **{key: list(a[-1].values) for key, a in flags.items() if not a[-1].negated},
            **{name: [value] for name, value in env.items() if value is not None},
            **_resources(of),
            "startup": [str(of.site and of.site.startup)],
            **{flaw.kind: [] for flaw in of.launch.flaws},
        }

    def differences(of: Form) -> list[str]:
        now = defaults | settings(of)
        return [key for key in {**now, **wanted} if now.get(key) != (defaults | wanted).get(key)]

    # A template may always write a flag. Its default value is then as good as its absence.
    defaults = {flag.name: [flag.default] for flag in abilities.flags if flag.default}
    spellings = form.engine.syntax.spellings
    defaults |= {spellings[size][0]: ["1"] for size in _SIZES if size in spellings}
    start, wanted = settings(form), settings(target)
    left = differences(form)
    while left:
        name = left[0]
        values = [wanted.get(name), *([defaults[name]] if name in defaults.keys() - wanted else [])]
        find = partial(tracing.candidates, rendering, form.files, name, start.get(name))
        edits = chain.from_iterable(map(find, values))
        for edit in islice(edits, MOST_RENDERS):
            with suppress(Unwritable):
                tried = _read_again(form, form.given, [edit], stale=rendering.output)
                # A chart may derive resources or variables from a flag, but no other flag.
                moved = {key for key in differences(tried) if key[0] == "-" or key in left}
                if moved < set(left) and name not in moved:
                    form, left = tried, [key for key in left if key in moved]
                    break
        else:
            raise Unwritable(f"no value in {rendering.sources[0].name} was found that sets {name}")
    return form


def changed_files(form: Form, rewritten: Form) -> dict[Path, bytes]:
    return {
        path: data
        for path, data in rewritten.files.read.items()
        if form.files.read.get(path, data) != data and not path.name.startswith(RENDERED)
    }


def file_diff(form: Form, rewritten: Form) -> str:
    lines: list[str] = []
    for path, data in changed_files(form, rewritten).items():
        name = os.path.relpath(path) if path.is_relative_to(Path.cwd()) else str(path)
        old, new = decode(form.files.read[path]).splitlines(), decode(data).splitlines()
        changed = list(difflib.unified_diff(old, new, name, name, n=1, lineterm=""))
        before, after = _format(form.files, path), _format(rewritten.files, path)
        lines += changed or [f"--- {name}", f"+++ {name}"]
        for was, now in zip(before, after, strict=True):
            lines += [f"- {was}", f"+ {now}"] if was != now else []
    return "\n".join(lines)


def _format(files: LaunchFiles, path: Path) -> tuple[str, str]:
    text, encoding = files.decoded(path)
    mark = " with a byte-order mark" * text.startswith("\ufeff")
    line_ends = "CRLF line ends" if "\r\n" in text else "LF line ends"
    return encoding.upper().replace("_", "-") + mark, line_ends


def _meaning(arguments: list[Argument] | None) -> object:
    def value(word: str) -> object:
        with suppress(ValueError):
            return json.loads(word)
        return word

    return [(list(map(value, a.values)), a.negated, bool(a.typed)) for a in (arguments or [])[-1:]]


def _unmounted(form: Form, words: Arguments, linked: Sequence[str]) -> list[str]:
    if form.site is None or not form.contained:
        return []
    site, named = form.site, [word.rpartition("=")[2] for ws in words.values() for word in ws or []]
    paths = [
        Path(word)
        for word in named
        if word[:1] == "/" and not site.inside(word) and not site.mount_of(word)
    ]
    folders = [str(path.parent if path.is_file() else path) for path in paths]
    # Symlinks are resolved inside the container, so targets must be mounted at their host paths.
    folders += [folder for folder in linked if site.on_host(folder) != folder]
    if folders and form.elsewhere:
        raise Unwritable(f"the cluster cannot reach {folders[0]} on this machine")
    return [
        f for f in dict.fromkeys(folders) if not any(str(p) in folders for p in Path(f).parents)
    ]


def _inside(form: Form, word: str) -> str:
    flag, equals, value = word.partition("=") if word.startswith("-") else ("", "", word)
    path = form.site.inside(value) if form.site and value[:1] == "/" else None
    return f"{flag}{equals}{path}" if path else word


def _with_variables(form: Form, wanted: Mapping[str, str | None]) -> Form:
    def pending(of: Form) -> dict[str, str | None]:
        seen = {name: of.launch.lookup(name) for name in wanted}
        return {k: v for k, v in wanted.items() if v != getattr(seen[k], "value", None)}

    for name, value in pending(form).items():
        variable, edits = form.launch.env.get(name), []
        if variable and variable.word and value is not None:
            edits = variable.word.set(value)
        elif variable and variable.removal and value is None:
            edits = [variable.removal()]
        # Where its assignment is shared or cannot hold the value, it is declared again instead.
        with suppress(Unwritable):
            tried = _edited(form, edits)
            form = tried if value is None or name not in pending(tried) else form
    if pending(form):
        form = _edited(form, form.launch.declare(pending(form)))
    if pending(form) and form.site is None:
        given = form.given.model_copy(update={"env": form.given.env | pending(form)})
        form = _read_again(form, given, [])
    if pending(form):
        raise Unwritable(f"there is no place to set {', '.join(pending(form))}")
    return form


def _edited(form: Form, edits: Sequence[Edit]) -> Form:
    if not edits:
        return form
    if any(edit.path and edit.path not in form.files.read for edit in edits):
        raise Unwritable("the command is put together while the script runs")
    line = applied(shlex.join(form.given.argv), (edit for edit in edits if edit.path is None))
    try:
        given = form.given.model_copy(update={"argv": shlex.split(line)})
    except ValueError as error:
        raise Unwritable("the command's quoting is too deep to edit") from error
    return _read_again(form, given, edits)


def _read_again(
    form: Form, given: Command, edits: Sequence[Edit], stale: Path | None = None
) -> Form:
    try:
        contents = form.files.read | form.files.edited(edits)
        after = read_forms(given, LaunchFiles({k: v for k, v in contents.items() if k != stale}))
    except DoctorError as error:
        raise Unwritable("the edit would leave the file unreadable") from error
    if len(after) != len(form.siblings) + 1 or after[form.index].siblings != form.siblings:
        raise Unwritable("the edit would also change another launch in the file")
    read = after[form.index]
    if read.launch.partial and not form.launch.partial:
        raise Unwritable("the edit would break the command")
    return (
        replace(read, launch=replace(read.launch, site=None), allocated=True)
        if form.allocated
        else read
    )
