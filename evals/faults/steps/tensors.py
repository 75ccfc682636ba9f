"""Steps that change the config and the tensors of a Transformers checkpoint."""

import re
from typing import Any

import numpy as np

from load_doctor.evals.faults.stage import Scene
from load_doctor.evals.models.editable import Stored


def config(scene: Scene, remove: tuple[str, ...] = (), **values: Any) -> None:
    scene.model.edit_config(*remove, **values)


def reshard(scene: Scene, shards: int) -> None:
    scene.model.reshard(shards)


def prefix_tensors(scene: Scene, prefix: str) -> None:
    scene.model.rename(lambda name: prefix + name)


def drop_tensors(scene: Scene, pattern: str) -> None:
    scene.model.rename(lambda name: None if re.search(pattern, name) else name)


def add_tensors(scene: Scene, **shapes: list[int]) -> None:
    scene.model.add(
        {n: Stored("F32", tuple(s), np.ones(s, np.float32).tobytes()) for n, s in shapes.items()}
    )


def untie(scene: Scene) -> None:
    """Give the model an output matrix that differs from the embedding, with the same outputs.

    Half of the final norm's weights are negated, along with the same columns of the matrix.
    """
    tensors = scene.model.tensors()
    norm, embedding = tensors["model.norm.weight"], tensors["model.embed_tokens.weight"]
    signs = np.resize(np.array([0, 0x8000], "<u2"), norm.shape)
    for name, stored in (("model.norm.weight", norm), ("lm_head.weight", embedding)):
        bits = np.frombuffer(stored.data, "<u2").reshape(stored.shape)
        tensors[name] = stored._replace(data=(bits ^ signs).tobytes())
    scene.model.save(tensors)
    scene.model.edit_config(tie_word_embeddings=False)


def fuse_experts(scene: Scene) -> None:
    """Fuse as Transformers 5 does, into `experts.gate_up_proj` and `experts.down_proj`."""
    tensors = scene.model.tensors()
    for router in [name for name in tensors if name.endswith(".mlp.gate.weight")]:
        stem, count = router.replace("gate.weight", "experts"), tensors[router].shape[0]
        for parts in (("gate", "up"), ("down",)):
            each = [tensors.pop(f"{stem}.{n}.{p}_proj.weight") for n in range(count) for p in parts]
            rows, columns = each[0].shape
            shape, data = (count, rows * len(parts), columns), b"".join(t.data for t in each)
            tensors[f"{stem}.{'_'.join(parts)}_proj"] = Stored(each[0].dtype, shape, data)
    scene.model.save(tensors)
