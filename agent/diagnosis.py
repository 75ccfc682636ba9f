"""The nodes that work from this machine's facts: inspect and diagnose."""

from load_doctor.agent import launch_files, reading
from load_doctor.agent.planning.planner import Planner
from load_doctor.agent.result import EngineId
from load_doctor.agent.runs.context import Context
from load_doctor.agent.state import State, changes_of
from load_doctor.knowledge.rules import RULE_FAILED
from load_doctor.tools.domain.change import CommandChange
from load_doctor.tools.facts import Facts

_NO_ERROR_TO_READ = ("output-degenerate", "output-untested", "text-garbled", "address-unusable")


def planner_of(state: State, context: Context) -> Planner:
    if context.planner is None:
        context.frontend.progress("inspecting")
        spent = [*state.refuted, *state.declined]
        context.planner = Planner(
            context.inspector, state.options, state.steps, spent, state.report
        )
    return context.planner


def model_of(facts: Facts) -> str:
    source = facts.checkpoint.source
    return source.repo or str(source.root or source.reference)


def inspect(state: State, context: Context) -> None:
    context.planner = None
    planner = planner_of(state, context)
    state.engine = EngineId(name=planner.facts.engine.name, version=planner.facts.version)
    state.findings = list(planner.findings)


def predict(state: State, context: Context) -> None:
    """Where `check` stops: every fault at once, and a command that works if flags are enough."""
    planner = planner_of(state, context)
    failing = bool(planner.blockers)
    planner.repair_proven()
    state.proposal, state.findings = planner.proposal, planner.findings
    unseen = _unseen(planner.facts)
    state.notes += unseen
    state.status = "will-fail" if failing else "unknown" if unseen else "ok"
    doubts = (f.severity == "error" or f.code == RULE_FAILED for f in state.findings)
    if state.status == "ok" and any(doubts):
        state.status = "unknown"
    launch_files.doubt(state, planner.facts)
    flags_suffice = all(isinstance(c, CommandChange) for c in changes_of(state.proposal))
    if flags_suffice and not planner.blockers:
        launch_files.hand_over(state, context.inspector, planner.facts.call)
    elif not planner.blockers:
        state.needs = ["Run the same command under `doctor fix` to make and verify these changes."]


def _unseen(facts: Facts) -> list[str]:
    source, engine = facts.checkpoint.source, facts.engine
    notes = []
    if source.problem in ("opaque", "unreachable"):
        why = f": {source.detail}" if source.detail else ""
        notes.append(f"The model {source.reference} could not be inspected{why}.")
    here = facts.machine.here and not (facts.form and facts.form.contained)
    if here and facts.version is None and not facts.environment.has(engine.package):
        notes.append(
            f"{engine.title} is not installed for this command, so its flags and architectures "
            "were not checked. To ask about another machine, give --gpus."
        )
    return notes


def diagnose(state: State, context: Context) -> None:
    """Propose every proven repair; failing those, one that the last failure suggests."""
    planner = planner_of(state, context)
    for suggestion in state.options.suggestions:
        # A guess waits for a failure, since only a change in the failure can bear it out.
        if suggestion.confidence == "proven" or state.report or planner.blockers:
            planner.adopt(suggestion.model_copy(update={"fixes": suggestion.fixes[:1]}))
    planner.repair_proven()
    state.findings = list(planner.findings)
    unlaunched = bool(state.steps) and state.launched != state.steps
    if state.report and not (planner.proposal or planner.blockers or unlaunched):
        if not (state.symptom and state.symptom.code in _NO_ERROR_TO_READ):
            reading.read_report(state, model_of(planner.facts))
        state.findings.sort(key=lambda f: (f.severity != "error", f.confidence == "possible"))
        suspects = [f for f in state.findings if f.severity == "error"]
        # Before any launch of its own, the doctor acts on no mere resemblance.
        planner.guess([f for f in suspects if state.attempts or f.confidence != "possible"])
    while state.unlaunchable and planner.guess(
        [f for f in planner.findings if f.severity == "error"]
    ):
        state.findings = list(planner.findings)
    state.proposal = planner.proposal
    chosen = [step.finding for step in state.proposal]
    state.findings = [finding for finding in state.findings if finding not in chosen]
    if state.symptom and not state.proposal:
        surer = [finding for finding in state.findings if finding.confidence != "possible"]
        state.findings = [*surer, state.symptom]
