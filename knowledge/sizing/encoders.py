"""The vision and audio towers of a multimodal model."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from load_doctor.knowledge.sizing.model_types import with_defaults
from load_doctor.tools.checkpoint.shape import Shape


class Encoder(NamedTuple):
    parameters: int
    """With its projector."""
    inputs: int
    """Pixel values behind one token of the language model."""
    activations: int
    """Values alive in its MLP for one token of the language model."""


def encoders_of(config: Mapping[str, Any], text_width: int) -> list[Encoder]:
    sections = (config.get(name) for name in ("vision_config", "audio_config"))
    towers = (with_defaults(Shape(each, "tower.")) for each in sections if isinstance(each, dict))
    return [_encoder(tower, Shape(config), text_width) for tower in towers]


def _encoder(tower: Shape, whole: Shape, text_width: int) -> Encoder:
    width = tower.integer("embed_dim") or tower.hidden
    layers = tower.first("depth", "encoder_layers") or tower.layers
    inner = tower.first("intermediate_size", "encoder_ffn_dim") or 4 * width
    gated = tower.config.get("hidden_act") == "silu" or tower.config.get("model_type") == "pixtral"
    patch = tower.integer("patch_size")
    patches = (tower.integer("image_size") // patch) ** 2 if patch else 0
    # Neighbouring patches are either concatenated or pooled into one token.
    merged = (tower.integer("spatial_merge_size") or whole.integer("spatial_merge_size") or 1) ** 2
    pooled = patches // (whole.integer("mm_tokens_per_image") or patches or 1)
    projector = width * merged * (text_width + (width * merged if merged > 1 else 0))
    blocks = layers * width * (4 * width + (3 if gated else 2) * inner)
    per_token = max(merged, pooled)
    return Encoder(
        blocks + width * (3 * patch**2 + patches) + projector,
        3 * patch**2 * per_token,
        (2 * inner + 4 * width) * per_token,
    )
