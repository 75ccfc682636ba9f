"""Edits and tries a launch that is written in a script, container or manifest."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from load_doctor.agent.state import State, changes_of
from load_doctor.tools.domain.change import Change, CheckpointChange, EditCompanion
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.engines.catalog import engine_of
from load_doctor.tools.engines.invocation import Invocation
from load_doctor.tools.inspector import Inspector
from load_doctor.tools.launchers.form import Form
from load_doctor.tools.launchers.rewrite import Unwritable, changed_files, file_diff, rewrite
from load_doctor.tools.vault import Vault

if TYPE_CHECKING:
    from load_doctor.tools.trial.trial import Trial


def _written(inspector: Inspector, call: Invocation, changes: Sequence[Change]) -> Form | None:
    """The user's launch with the repair in it. None if the launch cannot be edited."""
    form = inspector.form
    if form is None:
        return None
    linked: set[Path] = set()
    if form.contained and any(isinstance(c, CheckpointChange | EditCompanion) for c in changes):
        facts = inspector.facts(changes)
        edited = [facts.companions.load(edit.path) for edit in facts.companion_edits]
        for stored in (facts.checkpoint, *edited):
            linked |= {entry.path.resolve().parent for entry in stored.files.values() if entry.path}
            linked |= {root.resolve() for root in [stored.source.root] if root}
    try:
        return rewrite(form, call.abilities, call.command, changes, sorted(map(str, linked)))
    except Unwritable:
        if form.site or form.launch.script or form.launch.wording:
            raise
    return None


def preview(inspector: Inspector, call: Invocation, changes: Sequence[Change]) -> str:
    return _diff(inspector.form, _written(inspector, call, changes))


def _diff(form: Form | None, edited: Form | None) -> str:
    return str(Vault.of(form.command).masked(file_diff(form, edited))) if form and edited else ""


def edited_files(
    inspector: Inspector, call: Invocation, changes: Sequence[Change]
) -> dict[Path, bytes]:
    form, repaired = inspector.form, _written(inspector, call, changes)
    contents = changed_files(form, repaired) if form and repaired else {}
    for path in contents:
        if form and path.read_bytes() != form.files.read[path]:
            raise DoctorError(f"{path} has changed since it was read")
    return contents


def open_trial(state: State, inspector: Inspector, call: Invocation, log: Path) -> Trial:
    """For a shell script or a unit, only the engine's command is run, with its variables."""
    from load_doctor.tools.launchers.trials.container import ContainerTrial
    from load_doctor.tools.launchers.trials.imported import ImportTrial
    from load_doctor.tools.launchers.trials.script import ScriptTrial
    from load_doctor.tools.trial.trial import Trial

    form, timeout = inspector.form, state.options.timeout
    if form is None:
        return Trial(call, log, timeout)

    def written(wanted: Invocation) -> Form:
        return _written(inspector, wanted, changes_of(state.steps)) or form

    if call.engine.server.importing:
        embeds = inspector.facts(changes_of(state.steps)).service.task == "embed"
        return ImportTrial(call, log, timeout, embeds)
    if form.site:
        return ContainerTrial(call, log, timeout, written)
    if form.launch.script:
        return ScriptTrial(written(call), log, timeout, score=not state.options.untrained)
    wrapped = call.command.model_copy(update={"argv": [*form.launch.wrappers, *call.command.argv]})
    return Trial(replace(call, command=wrapped), log, timeout)


def hand_over(state: State, inspector: Inspector, call: Invocation) -> None:
    """Turn the bare command into the edits of the user's files, and what they then run."""
    changes = changes_of([*state.steps, *state.proposal])
    try:
        repaired = _written(inspector, call, changes)
    except Unwritable as error:
        state.notes.append(f"The repair cannot be written into the launch: {error}.")
        return
    state.final = repaired.to_run if repaired else call.command
    state.edits = _diff(inspector.form, repaired)
    wrapped = inspector.form or (state.command and not engine_of(state.command))
    if changes and wrapped and not repaired:
        state.notes.append("Your launch could not be edited. Run the engine's own command below.")


def deliver(state: State, inspector: Inspector, call: Invocation) -> None:
    """Finish a run whose changes are kept: report the edits, and commit them if asked."""
    hand_over(state, inspector, call)
    if (form := inspector.form) is None:
        return
    if state.unlaunchable:
        state.status = "not-fixed"
        done = "The repair is written, and unverified" if state.steps else "No fault is proven"
        state.notes.append(
            f"{done}: this launch cannot be tried from here, and nothing was started or applied."
        )
    state.notes += [f"Not known without running it: {unknown.what}." for unknown in form.unknown]
    if state.edits and form.launch.starter is None and not form.site:
        state.needs = ["Run `systemctl daemon-reload`, then restart the service."]
    if state.options.branch and (repaired := _written(inspector, call, changes_of(state.steps))):
        state.notes.append(_commit(state, form, changed_files(form, repaired)))


def _commit(state: State, form: Form, contents: dict[Path, bytes]) -> str:
    from load_doctor.tools.launchers.branch import commit_repair

    if not contents:
        return "No file was edited, so no branch was made."
    first, *others = state.steps
    lines = [f"Repair the launch: {first.finding.code}" + f" and {len(others)} more" * bool(others)]
    for step in state.steps:
        lines += ["", step.finding.cause, *(f"  {line}" for line in step.finding.evidence)]
        lines.append(f"Repair: {step.fix.summary}")
    lines += ["", f"Verified: {state.attempts[-1].detail}" if state.attempts else "Not verified."]
    files = {path: (form.files.read[path], content) for path, content in contents.items()}
    try:
        name = commit_repair(
            f"doctor/{state.run}", files, Vault.of(form.command).masked("\n".join(lines))
        )
    except DoctorError as error:
        return f"No branch was made: {error}."
    return f"Committed as {name[:8]} on the branch doctor/{state.run}; you stay on yours."
