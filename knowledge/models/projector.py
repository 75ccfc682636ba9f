"""Whether a GGUF file can be a model's multimodal projector."""

from load_doctor.knowledge.models.gguf_model import GgufModel
from load_doctor.tools.checkpoint.weights import WeightFile


def misfit(model: GgufModel, stored: WeightFile) -> str | None:
    """Completes "The projector ...", if it cannot be used with this model."""
    if stored.damage:
        return f"is damaged: it {stored.damage.detail}"
    if (architecture := stored.metadata.get("general.architecture")) != "clip":
        return (
            f"is no projector: its general.architecture is {architecture}" if stored.known else None
        )
    # Which tensor gives the output depends on the projector's type, but one of them must.
    sizes = {n for name, t in stored.tensors.items() if name.startswith("mm.") for n in t.shape}
    width = model.number("embedding_length")
    if sizes and width and width not in sizes:
        stated = stored.metadata.get("clip.vision.projection_dim") or "another size"
        return f"is another model's: it gives embeddings of {stated}, and this model's have {width}"
    return None
