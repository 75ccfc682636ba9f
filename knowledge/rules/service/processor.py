"""What turns an image or a sound into a model's input: processor files, or a GGUF projector."""

from collections.abc import Iterator

from load_doctor.knowledge.models.companion_files import UNSEEN
from load_doctor.knowledge.models.gguf_model import GgufModel
from load_doctor.knowledge.models.projector import misfit
from load_doctor.knowledge.operators.files import repair_json
from load_doctor.knowledge.operators.processors import (
    PROCESSOR_FILES,
    choose_projector,
    restore_processor,
    text_only,
)
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.verdict import finding
from load_doctor.tools.checkpoint.checkpoint import Checkpoint
from load_doctor.tools.domain.coverage import Coverage
from load_doctor.tools.domain.findings import Finding
from load_doctor.tools.facts import Facts
from load_doctor.tools.tokenizer.classes import processor_class

STAGE = Stage.FILES
CODES = {
    "processor-missing": "A model for images or audio lacks the files of its processor.",
    "projector-unusable": "The --mmproj file is damaged, is no projector, or is another model's.",
}
OWN, JOINT = PROCESSOR_FILES[:2]
_SECTIONS = {"image_processor", "feature_extractor", "audio_processor"}


def _processor(facts: Facts) -> str | None:
    """The class that Transformers builds from the checkpoint's files, if the launch needs one."""
    checkpoint, service = facts.checkpoint, facts.service
    # Mistral's own format and remote code bring their own processors.
    own_way = checkpoint.native or "auto_map" in facts.config or checkpoint.format in (None, "gguf")
    if own_way or not (service.inputs or service.task == "transcribe"):
        return None
    return processor_class(facts.environment, str(facts.config.get("model_type")))


def _projector(facts: Facts) -> Checkpoint | None:
    given = facts.call.value("--mmproj") if facts.engine.loader.uses_ggml else None
    return facts.companions.load(given) if given and facts.service.inputs else None


def check(facts: Facts) -> Iterator[Finding]:
    checkpoint = facts.checkpoint
    if name := _processor(facts):
        for file in PROCESSOR_FILES:
            if broken := checkpoint.document(file).damage:
                fixes = repair_json(facts, file) or restore_processor(facts)
                yield finding(
                    "file-unparsable", "checkpoint-corrupt", f"{file} {broken.detail}", (), fixes
                )
        joint = checkpoint.document(JOINT)
        unread = JOINT in checkpoint.files and (joint.damage or not joint.known)
        if OWN not in checkpoint.files and not (unread or _SECTIONS & joint.data.keys()):
            cause = f"The checkpoint has no {OWN}, from which the engine builds its {name}"
            fixes = [*restore_processor(facts), *text_only(facts)]
            yield finding("processor-missing", "checkpoint-corrupt", cause, (), fixes)
    stored, model = _projector(facts), GgufModel.of(facts)
    if stored and model and not stored.source.problem and (wrong := _wrong(model, stored)):
        cause = f"The projector {stored.source.reference} {wrong}"
        fixes = [*choose_projector(facts), *text_only(facts)]
        yield finding("projector-unusable", "checkpoint-mismatch", cause, (), fixes)


def _wrong(model: GgufModel, stored: Checkpoint) -> str | None:
    if not stored.source.file or stored.format != "gguf":
        return "is not a GGUF file"
    return misfit(model, stored.header(stored.source.file))


def coverage(facts: Facts) -> Iterator[Coverage]:
    if stored := _projector(facts):
        seen = stored.source.problem != "opaque"
        yield Coverage(aspect="projector", checked=seen, why="" if seen else UNSEEN)
    elif facts.service.inputs or facts.service.task == "transcribe":
        why = (
            "" if _processor(facts) else "it is not known which files this model's processor needs"
        )
        yield Coverage(aspect="processor", checked=not why, why=why)
