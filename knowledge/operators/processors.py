"""Operators on what a model needs for images and audio."""

from load_doctor.knowledge.models.gguf_model import GgufModel, beside
from load_doctor.knowledge.models.projector import misfit
from load_doctor.knowledge.operators import operator
from load_doctor.knowledge.operators.companions import from_edit
from load_doctor.knowledge.operators.files import edit_files, fetch_again, restore_by_hand
from load_doctor.knowledge.operators.options import edit_args
from load_doctor.tools.checkpoint.weights import format_of
from load_doctor.tools.domain.change import Change, LinkFile
from load_doctor.tools.domain.findings import Fix
from load_doctor.tools.facts import Facts

PROCESSOR_FILES = tuple(f"{kind}processor_config.json" for kind in ("pre", "", "video_pre"))


@operator
def restore_processor(facts: Facts) -> list[Fix]:
    """Restore the processor's files from the model's origin, its training run or its base."""
    checkpoint = facts.checkpoint
    lost = [
        n for n in PROCESSOR_FILES if n not in checkpoint.files or checkpoint.document(n).damage
    ]
    if fetch := fetch_again(facts, [name for name in lost if name in checkpoint.recorded]):
        return [fetch]
    sources: dict[object, list[Change]] = {
        folder: [LinkFile(file=name, source=str(folder / name)) for name in lost if name in files]
        for folder, files in checkpoint.relatives.items()
    }
    if base := checkpoint.base:
        sources[base.repo] = [base.fetch(name) for name in lost if name in base.records]
    borrowed = [
        edit_files(f"Take the processor of {source}, which training does not change", changes)
        for source, changes in sources.items()
        if changes
    ]
    return [*borrowed, restore_by_hand(facts, PROCESSOR_FILES[0])]


def choose_projector(facts: Facts) -> list[Fix]:
    """The only projector beside the model that fits it, if there is exactly one."""
    model, files = GgufModel.of(facts), facts.checkpoint.unchanged
    names = [name for name in files.files if format_of(name) == "gguf" and "proj" in name.lower()]
    fitting = [name for name in names if model and not misfit(model, files.header(name))]
    if len(fitting) != 1:
        return [Fix(kind="args", safety="manual", summary="Use the projector published with it")]
    path = beside(facts, fitting[0])
    summary = f"Use {path}, the only projector beside the model that has its width"
    return [edit_args(summary, add=["--mmproj", path], safety="tradeoff")]


def text_only(facts: Facts) -> list[Fix]:
    """The last resort. The policy makes the user approve it as a loss."""
    edit = facts.engine.extras.text_only(facts.call) if facts.service.inputs else None
    return [from_edit(edit, "tradeoff")] if edit else []
