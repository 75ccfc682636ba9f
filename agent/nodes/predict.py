"""Where `check` ends: the verdict on a launch that is not started."""

from load_doctor.agent import launch_files
from load_doctor.agent.planning.planner import Planner
from load_doctor.agent.runs.context import Context
from load_doctor.agent.state import State, changes_of
from load_doctor.knowledge.rules import RULE_FAILED
from load_doctor.knowledge.rules.coverage import coverage_of
from load_doctor.tools.domain.change import CommandChange
from load_doctor.tools.domain.findings import Finding
from load_doctor.tools.facts import Facts


def predict(state: State, context: Context) -> None:
    """Every fault at once, and a command that works if flags are enough."""
    planner = context.planner_for(state)
    failing = bool(planner.blockers)
    planner.repair_proven()
    answered = _refusal_answered(planner) if state.options.deep else []
    state.proposal, state.findings = planner.proposal, [*answered, *planner.findings]
    state.coverage = coverage_of(planner.facts)
    unseen = _unseen(planner.facts)
    state.notes += unseen
    state.status = "will-fail" if failing else "unknown" if unseen else "ok"
    doubts = (f.severity == "error" or f.code == RULE_FAILED for f in state.findings)
    if state.status == "ok" and any(doubts):
        state.status = "unknown"
    launch_files.doubt(state, planner.facts)
    flags_suffice = all(isinstance(c, CommandChange) for c in changes_of(state.proposal))
    if flags_suffice and not planner.blockers and not (context.form or state.proposal):
        state.final = planner.facts.call.command
    elif flags_suffice and not planner.blockers:
        from load_doctor.agent.launch_edits import hand_over

        hand_over(state, context.inspector, planner.facts.call)
    elif not planner.blockers:
        state.needs = ["Run the same command under `doctor fix` to make and verify these changes."]


def _refusal_answered(planner: Planner) -> list[Finding]:
    """The rehearsal's refusal, if leaving a setting out of the command gets past it."""
    from load_doctor.agent.planning import bisection
    from load_doctor.agent.rehearsing import refusal_report

    refusal = planner.blockers if refusal_report(planner) else []
    return refusal if refusal and bisection.in_rehearsal(planner) else []


def _unseen(facts: Facts) -> list[str]:
    source, engine = facts.checkpoint.source, facts.engine
    notes = []
    if source.problem in ("opaque", "unreachable"):
        why = f": {source.detail}" if source.detail else ""
        model = f"The model {source.reference}".rstrip()
        notes.append(f"{model} could not be inspected{why}.")
    here = facts.machine.here and not (facts.form and facts.form.contained)
    if here and facts.version is None and not facts.environment.has(engine.package):
        notes.append(
            f"{engine.title} is not installed for this command, so its flags and architectures "
            "were not checked. To ask about another machine, give --gpus."
        )
    return notes
