"""Reads a launch that is written in a script, container or manifest."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from load_doctor.agent.frontend import Frontend
from load_doctor.agent.state import Options, State
from load_doctor.tools import units
from load_doctor.tools.domain.command import Command
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.engines.catalog import engine_of
from load_doctor.tools.engines.invocation import without_assignments
from load_doctor.tools.facts import Facts
from load_doctor.tools.launchers.target import inside_allocation

if TYPE_CHECKING:
    from load_doctor.tools.launchers.form import Form


def forms_of(command: Command) -> Sequence[Form | None]:
    """The command's launches, or [None] if it is a plain engine command or cannot be read."""
    bare = without_assignments(command).argv
    engine = engine_of(command)
    span = engine.syntax.find(command.argv) if engine else None
    if span and span[0] == 0 and not any(word.startswith("--config") for word in bare):
        return [None]
    from load_doctor.tools.launchers.form import chosen_forms

    return [form for form in chosen_forms(command) if form.launch.argv != bare] or [None]


def to_repair(
    command: Command, options: Options, frontend: Frontend
) -> tuple[Command, Form | None]:
    """The engine's command and its form. Runs a wrapper if reading cannot resolve it."""
    from load_doctor.tools.launchers.trials import learn

    form, *others = forms_of(command)
    if form and form.launch.partial:
        if form.contained or form.launch.wording or form.launch.starter is None:
            missing = units.some(unknown.what for unknown in form.unknown if unknown.matters)
            raise DoctorError(f"cannot repair this launch without knowing {missing}")
        form = None
    if form is None:
        if options.branch:
            raise DoctorError("--branch needs a launch that is written in a file; give --file")
        bare = without_assignments(command)
        if not engine_of(bare):
            bare = learn.opaque(bare, options.timeout, frontend.notice)
        return bare, None
    if others and form.launch.location:
        name = os.path.relpath(form.launch.location.path)
        lines = [f.line for f in (form, *others) if f]
        raise DoctorError(
            f"engines start on lines {units.some(lines, 9)}; "
            f"choose one, as in --file {name}:{lines[0]}"
        )
    if form.launch.script and options.request:
        raise DoctorError("--request needs a server, and this is a Python script")
    if options.branch:
        from load_doctor.tools.launchers.branch import repository

        repository(next(iter(form.files.read), Path(command.cwd, "its file")))
    form = inside_allocation(form)
    # `check` only warns about CRLF line ends, but a script that has them cannot run here.
    flaws = tuple(replace(flaw, fatal=True) for flaw in form.launch.flaws)
    form = replace(form, launch=replace(form.launch, flaws=flaws))
    if form.can_launch:
        form = learn.completed(form, options.timeout, frontend.notice)
    return form.command, form


def doubt(state: State, facts: Facts) -> None:
    """Add a note for each value that reading could not resolve."""
    if (form := facts.form) is None:
        return
    state.notes += [f"Not known without running it: {unknown.what}." for unknown in form.unknown]
    if others := [f"{Path(place.path).name}:{place.line}" for place in form.launch.left_out]:
        state.notes.append(f"Not checked, since it cannot be followed: {units.some(others)}.")
    if form.elsewhere and facts.checkpoint.source.problem == "opaque":
        state.needs = ["To check the model's layout and memory, give --model-config config.json."]
    if state.status == "ok" and any(unknown.matters for unknown in form.unknown):
        state.status = "unknown"
