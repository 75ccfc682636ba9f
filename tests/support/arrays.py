"""A checkpoint's tensors as NumPy arrays, so that a test can rearrange them by other code."""

import numpy as np

from load_doctor.evals.models.editable import Copy, Stored
from load_doctor.tools.apply.overlay import write_overlay
from load_doctor.tools.checkpoint.checkpoint import Checkpoint
from load_doctor.tools.checkpoint.hub import Hub
from load_doctor.tools.checkpoint.source import Source, list_folder

DTYPES = {"F16": "<f2", "F32": "<f4", "I32": "<i4", "I8": "i1"}


def arrays(copy):
    stored = copy.tensors().items()
    return {n: np.frombuffer(t.data, DTYPES[t.dtype]).reshape(t.shape) for n, t in stored}


def stored(values):
    names = {np.dtype(code): name for name, code in DTYPES.items()}
    return {n: Stored(names[a.dtype], a.shape, a.tobytes()) for n, a in values.items()}


def checkpoint_of(folder):
    files = list_folder(folder)
    return Checkpoint(Source(str(folder), Hub.of({}), folder, files=files), files)


def written(folder, changes, target):
    write_overlay(checkpoint_of(folder).after(changes), target, lambda done, total: None)
    return Copy(target)
