"""DeepSpeed ZeRO-3, where each rank saves a flat share of every parameter."""

import math
from collections.abc import Sequence
from typing import Any

from load_doctor.tools.checkpoint import lazy
from load_doctor.tools.checkpoint.formats.pickle import Saved
from load_doctor.tools.checkpoint.lazy import LazyTensor
from load_doctor.tools.checkpoint.training.nested import items_of, size_of
from load_doctor.tools.domain.errors import DoctorError


def state_dict(models: Sequence[Saved], optimizers: Sequence[Saved]) -> dict[str, LazyTensor]:
    """From each rank's model_states.pt and optim_states.pt, in the order of the ranks."""
    model = items_of(models[0].root)
    states = [items_of(items_of(saved.root)["optimizer_state_dict"]) for saved in optimizers]
    count = states[0]["partition_count"]
    if (ranks := max(count) if isinstance(count, list) else count) != len(optimizers):
        raise DoctorError(f"it has the files of {len(optimizers)} of its {ranks} ranks")
    # The optimizer's float32 copy is the only one of the trained parameters.
    flat = [
        lazy.concatenate([saved.tensor(group) for group in state["fp32_flat_groups"]])
        for saved, state in zip(optimizers, states, strict=True)
    ]
    module = items_of(model["module"])
    tensors = {
        name: models[0].tensor(module[name]) for name in model["buffer_names"] if name in module
    }
    offset = 0
    for group in model["param_shapes"]:
        for name, shape in items_of(group).items():
            share = math.ceil(math.prod(size_of(shape)) / ranks)
            tensors[name] = _joined([part.rows(offset, share) for part in flat], shape)
            offset += share
    if offset != flat[0].shape[0]:
        raise DoctorError("its parameters' shapes do not add up to what the ranks saved")
    for name, shape in items_of(model.get("frozen_param_shapes")).items():
        parts = [
            s.tensor(items_of(items_of(s.root)["frozen_param_fragments"])[name]) for s in models
        ]
        tensors[name] = _joined(parts, shape)
    tied = items_of(model.get("shared_params")).items()
    return tensors | {name: tensors[twin] for name, twin in tied if twin in tensors}


def _joined(parts: Sequence[LazyTensor], size: Any) -> LazyTensor:
    """The last rank's share is padded."""
    shape = size_of(size)
    return lazy.concatenate(parts).rows(0, math.prod(shape)).reshaped(shape)
