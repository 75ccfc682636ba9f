"""Which node follows `diagnose` or `investigate`."""

from load_doctor.agent.state import Phase, State


def after_diagnosis(state: State) -> Phase:
    stuck = any(f.blocks_launch and f != state.symptom for f in state.findings)
    if len(state.attempts) >= state.options.max_attempts:
        return "conclude"
    if _model_is_due(state, stuck):
        return "investigate"
    if stuck:
        return "conclude"
    if state.proposal:
        return "approve"
    return "conclude" if state.unlaunchable or state.launched == state.steps else "relaunch"


def _model_is_due(state: State, stuck: bool) -> bool:
    """It is asked once after each launch, unless the rules have something better to try."""
    options = state.options
    if options.model is None or state.investigated == state.progress:
        return False
    if stuck or (options.investigate and state.usage is None and (state.report or state.proposal)):
        return True
    suggested = [finding.fixes[0].changes for finding in options.suggestions]
    if any(step.fix.changes in suggested for step in state.proposal):
        return False
    hunch = any(step.finding.confidence == "possible" for step in state.proposal)
    failing = state.launched == state.steps or (state.unlaunchable and state.report is not None)
    return hunch or (failing and not state.proposal)
