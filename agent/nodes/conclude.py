"""Hands over a verified repair, or rolls everything back and says what was learned."""

from load_doctor.agent import launch_edits
from load_doctor.agent.nodes.recall import recall
from load_doctor.agent.runs.repair_context import RepairContext
from load_doctor.agent.state import State, changes_of
from load_doctor.knowledge.rules.coverage import coverage_of
from load_doctor.tools.domain.coverage import Coverage

_SHOWN_BY_START = ("flags", "architecture", "memory")


def conclude(state: State, context: RepairContext) -> None:
    state.coverage = _coverage(state, context)
    patched = (
        state.unlaunchable and not state.status and not any(f.blocks_launch for f in state.findings)
    )
    if patched or state.status in ("fixed", "healthy"):
        launch_edits.deliver(state, context.inspector, context.make(state.steps))
        return
    recall(state, context.frontend.notice)
    state.status, state.final = "not-fixed", None
    if state.symptom and state.symptom not in state.findings:
        state.findings.append(state.symptom)
    failed = [step.fix.changes for step in state.refuted]
    state.findings = [
        f.model_copy(update={"fixes": [fix for fix in f.fixes if fix.changes not in failed]})
        for f in state.findings
    ]
    tried = {summary for attempt in state.attempts for summary in attempt.changes}
    state.notes += [
        f"{'Tried, and taken back' if summary in tried else 'Set aside'}: {summary.rstrip('.')}."
        for summary in (step.fix.summary for step in state.refuted)
    ]
    if len(state.attempts) >= state.options.max_attempts:
        state.notes.append(f"Stopped at --max-attempts {state.options.max_attempts}.")
    if state.options.keep and state.findings:
        state.notes.append(f"No repair that gives up {', '.join(state.options.keep)} was tried.")
    context.run.journal.undo()


def _coverage(state: State, context: RepairContext) -> list[Coverage]:
    parts = coverage_of(context.inspector.facts(changes_of(state.steps)))
    if state.status in ("fixed", "healthy"):
        started = {"checked": True, "why": "the engine started"}
        parts = [p.model_copy(update=started) if p.aspect in _SHOWN_BY_START else p for p in parts]
    return list({part.aspect: part for part in (*parts, *state.verified)}.values())
