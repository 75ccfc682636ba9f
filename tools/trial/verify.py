"""Whether an engine that reports ready serves all that its launch promises."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from load_doctor.tools.domain.service import Service
from load_doctor.tools.trial.request import verify_request
from load_doctor.tools.trial.symptoms import REQUEST, SKIPPED, UNTESTED
from load_doctor.tools.trial.trial import Trial
from load_doctor.tools.trial.verifiers.listing import find_model
from load_doctor.tools.trial.verifiers.plan import TASKS, Check, generation_checks, listing_checks
from load_doctor.tools.trial.verifiers.runner import Runner
from load_doctor.tools.trial.verifiers.session import Session
from load_doctor.tools.trial.verifiers.verdict import (
    NO_REPLY,
    Verdict,
    Verification,
    failed,
    not_checked,
)

_NO_ROUTE = (404, 405, 501)


def verify(
    trial: Trial,
    service: Service,
    own: Mapping[str, Any] | None = None,
    untrained: bool = False,
    folder: Path = Path(),
) -> Verification:
    """`own` is the user's request, and `folder` the engine's working directory."""
    runner = Runner(trial.client, trial.timeout)
    session = Session(trial.engine.api(trial.client, ""), service, untrained, folder)
    verdicts = runner.run(session, [Check("the list of models", find_model)])
    if (listed := verdicts["the list of models"]).outcome == "passed":
        session = replace(session, api=replace(session.api, model=listed.evidence))
        verdicts = _verify_parts(runner, session)
    if own and all(verdict.outcome != "failed" for verdict in verdicts.values()):
        verdicts |= runner.run(session, [Check("your request", partial(verify_request, own))])
    if trial.watch.skipped:
        verdicts["weights"] = failed(SKIPPED, trial.watch.skipped[:600])
    if not trial.process.listens_on(trial.port):
        verdicts["process"] = failed(REQUEST, "it ended after its first requests", NO_REPLY)
    return Verification(verdicts)


def _verify_parts(runner: Runner, session: Session) -> dict[str, Verdict]:
    service, verdicts = session.service, _verify_task(runner, session)
    generates = verdicts.get(TASKS["generate"].part, not_checked("")).outcome == "passed"
    if any(verdict.outcome == "failed" for verdict in verdicts.values()):
        why = "the model's main task failed"
    else:
        why = "it is only checked for a model that generates text"
        checks = generation_checks(service) if generates else []
        verdicts |= runner.run(session, [*checks, *listing_checks(service)])
    return verdicts | {part: not_checked(why) for part in service.parts() if part not in verdicts}


def _verify_task(runner: Runner, session: Session) -> dict[str, Verdict]:
    """Verify the promised task. If that is unknown or has no route, look for one that is served."""
    promised = TASKS[session.service.task] if session.service.task else None
    verdicts = runner.run(session, [promised] if promised else [])
    if promised and verdicts[promised.part].status not in _NO_ROUTE:
        return verdicts
    # Completions are no substitute for embeddings or scores that the command asks for.
    others = [c for task, c in TASKS.items() if not promised or task != "generate"]
    for check in (check for check in others if check != promised):
        found = runner.run(session, [check])
        # SGLang has every route for every model, and answers 400 on the wrong ones.
        if found[check.part].status not in (400, *_NO_ROUTE):
            instead = not_checked(f"the engine serves {check.part} instead")
            return dict.fromkeys(verdicts, instead) | found
    return verdicts or {
        "output": not_checked("there is no verifier for this model's task", UNTESTED)
    }
