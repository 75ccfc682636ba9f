"""The tensors that Transformers would save for a config.

The engine's parameters have other names than a checkpoint's tensors, and are often fused. This
list supplies checkpoint names for the ones that stay empty.
"""

import copy
import re
import traceback
from contextlib import suppress
from functools import partial
from typing import Any

from load_doctor.tools.rehearsal_worker.meta import Weightless, applied

Shapes = dict[str, tuple[int, ...]]


def saved_shapes(config: Any, folder: str) -> Shapes:
    """Empty if Transformers has no such model. `config` is the engine's, with any overrides."""
    import transformers

    # Engines have config classes of their own, which Transformers' models may not accept.
    own = partial(transformers.AutoConfig.from_pretrained, folder, trust_remote_code=False)
    for read in (partial(copy.deepcopy, config), own):
        try:
            return _shapes(read())
        except Exception:
            traceback.print_exc()
    return {}


def _shapes(config: Any) -> Shapes:
    import transformers

    with applied(Weightless(), uses_gpu=False):
        model_class = getattr(transformers, config.architectures[0])
        if config.model_type != model_class.config_class.model_type:
            raise ValueError("the config is another model's")
        model = model_class._from_config(config, attn_implementation="eager")
        tensors = _without_optional(model)
        # Transformers 5 fuses some tensors when it loads them, and undoes that when it saves.
        with suppress(ImportError):
            from transformers.core_model_loading import revert_weight_conversion

            tensors = revert_weight_conversion(model, tensors)
    return {name: tuple(tensor.shape) for name, tensor in tensors.items()}


def _without_optional(model: Any) -> dict[str, Any]:
    tied = getattr(model, "all_tied_weights_keys", None) or ()
    optional = [
        *(model._keys_to_ignore_on_load_missing or ()),
        *(model._keys_to_ignore_on_save or ()),
    ]
    tensors, seen = {}, set()
    for name, tensor in model.state_dict(keep_vars=True).items():
        if name not in tied and id(tensor) not in seen:
            seen.add(id(tensor))
            if not any(re.search(pattern, name) for pattern in optional):
                tensors[name] = tensor.detach()
    return tensors
