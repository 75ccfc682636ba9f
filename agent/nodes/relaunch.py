"""Starts the engine on a trial address, and waits until it is ready or has failed."""

from concurrent.futures import ThreadPoolExecutor

from load_doctor.agent import launch_edits, rehearsing
from load_doctor.agent.nodes.recall import recall
from load_doctor.agent.runs.attempts import note_failure, note_lost_error
from load_doctor.agent.runs.repair_context import RepairContext
from load_doctor.agent.state import State
from load_doctor.tools.trial.symptoms import Rejected


def relaunch(state: State, context: RepairContext) -> None:
    call = context.make(state.steps)
    state.symptom = None
    number = len(state.attempts) + 1
    context.trial = trial = launch_edits.open_trial(
        state, context.inspector, call, context.run.log(number)
    )
    # Off the main thread: a signal raised inside a native import can end the process
    # before it can roll back.
    with ThreadPoolExecutor(1) as pool:
        pool.submit(recall, state, context.frontend.notice).result()
    # After the recall, so that the engine competes with only one of them for a core.
    rehearsing.start_beside_launch(state, context)
    try:
        if trial.wait(lambda stage: context.frontend.progress(f"launch {number}: {stage}")):
            return
    except Rejected as rejected:
        note_failure(state, context, trial, rejected)
        return
    if note_lost_error(state, context, trial):
        relaunch(state, context)
    else:
        note_failure(state, context, trial, None)
