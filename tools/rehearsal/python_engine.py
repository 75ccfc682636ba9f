"""Rehearses a launch of an engine that is written in Python, by putting questions to a worker."""

import shutil
from pathlib import Path
from typing import Any

from load_doctor.tools.domain.rehearsal import LoadStage, Rehearsal
from load_doctor.tools.rehearsal.launch import Launch
from load_doctor.tools.rehearsal.process import Worker
from load_doctor.tools.rehearsal.view import write_view


def rehearse(worker: Worker, launch: Launch) -> tuple[Rehearsal, list[str]]:
    """Also gives the source files of the model that was built."""
    folder = None if launch.unreadable else _view(worker, launch)

    def ask(pipeline_stage: int | None, *, load: bool = True) -> dict[str, Any]:
        model = {"arguments": launch.arguments, "pipeline_stage": pipeline_stage}
        tensors = {"tensors": launch.tensors, "files": launch.checkpoint.loaded} if load else {}
        return worker.ask({"launch": model | {"folder": folder and str(folder)}, "load": tensors})

    first = ask(0)
    result = Rehearsal.model_validate(first)
    if "model" in result.checked and result.weight_bytes and not first["is_whole"]:
        later = [Rehearsal.model_validate(ask(n)) for n in range(1, first["pipeline_stages"])]
        whole = Rehearsal.model_validate(ask(None)) if launch.tensors else Rehearsal()
        result = _combined([result, *later], whole)
    if not result.why_not and not result.refusal and "tensors" not in result.checked:
        why_not = launch.unreadable or "some weight files are missing or damaged"
        result = result.model_copy(update={"why_not": why_not})
    if result.refusal and folder:
        message = result.refusal.message.replace(str(folder), launch.checkpoint.source.reference)
        refusal = result.refusal.model_copy(update={"message": message})
        result = result.model_copy(update={"refusal": refusal})
    return result, [first["source"]] if first.get("source") else []


def _view(worker: Worker, launch: Launch) -> Path:
    # Engines draw conclusions from a model's name, so the folder keeps it.
    source = launch.checkpoint.source
    name = launch.call.command.path(source.reference).resolve().name or "model"
    folder = worker.scratch / launch.model_key / name
    if not folder.exists():
        try:
            write_view(launch, folder)
        except OSError:
            shutil.rmtree(folder, ignore_errors=True)
            raise
    return folder


def _combined(ranks: list[Rehearsal], whole: Rehearsal) -> Rehearsal:
    """The ranks show whether the model can be split. The whole model shows what is missing."""
    refusal = next((rank.refusal for rank in ranks if rank.refusal), None)
    built = all(rank.weight_bytes for rank in ranks)
    sizes = tuple(rank.weight_bytes[0] for rank in ranks) if built else ()
    checked: tuple[LoadStage, ...] = tuple(
        stage for stage in ranks[0].checked if stage != "tensors"
    )
    # Some checkpoints are saved for one tensor parallel size, and load at no other.
    only_split = (whole.unexpected or (whole.misshapen and whole.refusal)) and all(
        "tensors" in rank.checked and not rank.refusal for rank in ranks
    )
    if "tensors" not in whole.checked or only_split:
        why_not = whole.why_not or ranks[0].why_not or "the model does not load on a single rank"
        checked += ("tensors",) if refusal and refusal.stage == "tensors" else ()
        whole = Rehearsal(why_not=why_not, exact=ranks[0].exact)
    else:
        checked += ("tensors",)
    update = {"checked": checked, "refusal": refusal or whole.refusal, "weight_bytes": sizes}
    return whole.model_copy(update=update)
