"""Each LoRA adapter answers under its own name, changes the output, and is not degenerate."""

from contextlib import suppress

import httpx

from load_doctor.tools.checkpoint.files import CheckpointFile
from load_doctor.tools.checkpoint.reader import read_weights
from load_doctor.tools.domain.service import Adapter
from load_doctor.tools.trial.symptoms import ADAPTER, ADAPTER_BLANK, ADAPTER_DEGENERATE
from load_doctor.tools.trial.verifiers import completion
from load_doctor.tools.trial.verifiers.session import Session
from load_doctor.tools.trial.verifiers.verdict import Verdict, failed, not_checked, passed


def verify_adapter(adapter: Adapter, session: Session) -> Verdict:
    """Must run alone: in a batch with other requests, equal weights give unequal scores."""
    api, named = session.api, f"the adapter {adapter.name} ({adapter.path})"
    if adapter.name not in api.loaded_adapters():
        return failed(ADAPTER, f"{named} is not among the adapters that it lists")
    selected, passage = api.selecting(adapter), completion.passage_for(session)
    completion.complete(session, selected)
    if completion.computes_nan(session, selected):
        return failed(ADAPTER_DEGENERATE, f"with {named}, the model computes NaN")
    text = (passage * 2).rstrip()
    try:
        base = session.base_scores[:] = session.base_scores or api.score(text, api.selecting(None))
    except httpx.HTTPStatusError:
        return not_checked("it answers, but the base model's scores are not there to compare with")
    scores = api.score(text, selected)
    if scores == base:
        return _without_effect(adapter, session, named)
    if session.untrained:
        return passed(f"adapter {adapter.name} changes the model's scores")
    if completion.judge_language(base, passage).outcome == "failed":
        return not_checked("the base model is degenerate without it")
    verdict = completion.judge_language(scores, passage)
    if verdict.outcome == "failed":
        return failed(ADAPTER_DEGENERATE, f"with {named}, {verdict.evidence}")
    return passed(f"adapter {adapter.name} {verdict.evidence}")


def _without_effect(adapter: Adapter, session: Session, named: str) -> Verdict:
    if _is_blank(adapter, session):
        return passed(f"{named} is all zeros, so it answers as the base model", ADAPTER_BLANK)
    if session.service.inputs:
        return not_checked(
            "it has no effect on text, and may adapt only the image or audio encoder"
        )
    return failed(ADAPTER, f"{named} has no effect: its scores are exactly the base model's")


def _is_blank(adapter: Adapter, session: Session) -> bool:
    """LoRA's B matrices start as zeros, and are still zeros if training never updated them."""
    path = session.folder / adapter.path
    with suppress(OSError):
        file = path / "adapter_model.safetensors" if path.is_dir() else path
        entry = CheckpointFile.of_path(file)
        stored = read_weights(file.name, entry).tensors
        matrices = [tensor for name, tensor in stored.items() if "lora_b" in name.lower()]
        return bool(matrices) and not any(
            any(entry.read(t.start, t.end - t.start)) for t in matrices
        )
    return False
