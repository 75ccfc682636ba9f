"""Steps that change a GGUF file, or put another beside it."""

from typing import Any

import numpy as np
from gguf import GGUFReader, GGUFWriter

from load_doctor.evals.faults.stage import GGUF, Scene
from load_doctor.evals.models import catalog, gguf_writer


def metadata(scene: Scene, **values: Any) -> None:
    """Set metadata keys of the GGUF file. Null removes a key."""
    gguf_writer.rewrite(scene.model.path / GGUF, metadata=values)


def gguf_tensors(scene: Scene, **shapes: list[int] | None) -> None:
    """Null removes all tensors with that prefix, and a shape adds a tensor."""
    gguf_writer.rewrite(scene.model.path / GGUF, tensors=shapes)


def split(scene: Scene, tensors_per_part: int) -> None:
    gguf_writer.rewrite(scene.model.path / GGUF, per_part=tensors_per_part)


def unstack_experts(scene: Scene) -> None:
    """`blk.0.ffn_up_exps.weight` becomes `blk.0.ffn_up.0.weight` and so on."""
    gguf_writer.rewrite(scene.model.path / GGUF, unstack=True)


def rename_architecture(scene: Scene, name: str) -> None:
    """Rename the architecture, and the metadata keys that have its name as their prefix."""
    fields = GGUFReader(scene.model.path / GGUF).fields
    old = fields["general.architecture"].contents()
    keys = [key for key in fields if key.startswith(f"{old}.")]
    moved = {name + key.removeprefix(old): fields[key].contents() for key in keys}
    values = dict.fromkeys(keys) | moved | {"general.architecture": name}
    gguf_writer.rewrite(scene.model.path / GGUF, metadata=values)


def cut_bytes(scene: Scene, parts: int) -> None:
    """Split the GGUF file into raw byte ranges, so that only the first has a header."""
    path = scene.model.path / GGUF
    data = path.read_bytes()
    path.unlink()
    for n in range(parts):
        piece = data[n * len(data) // parts : (n + 1) * len(data) // parts]
        path.with_name(f"{GGUF}.part{n + 1}of{parts}").write_bytes(piece)


def add_projector(scene: Scene, kind: str) -> None:
    gguf_writer.write_projector(scene.model.path / "mmproj-f16.gguf", kind)


def add_adapter(scene: Scene, file: str, rank: int = 4) -> None:
    """A LoRA adapter for the GGUF file, strong enough to change its answers."""
    base, random = GGUFReader(scene.model.path / GGUF), np.random.default_rng(0)
    writer = GGUFWriter(scene.model.path / file, base.fields["general.architecture"].contents())
    writer.add_type("adapter")
    writer.add_string("adapter.type", "lora")
    writer.add_float32("adapter.lora.alpha", rank)
    writer.add_base_model_count(1)
    writer.add_base_model_name(0, base.fields["general.name"].contents())
    for tensor in base.tensors:
        if tensor.name.endswith(("attn_q.weight", "attn_v.weight")):
            rows, columns = tensor.data.shape
            for half, shape in (("a", (rank, columns)), ("b", (rows, rank))):
                values = random.normal(0, shape[1] ** -0.5, shape).astype(np.float32)
                writer.add_tensor(f"{tensor.name}.lora_{half}", values)
    gguf_writer.finish(writer)


def add_model(scene: Scene, model: str, file: str) -> None:
    """Another tiny model, as a GGUF file in the model's folder."""
    catalog.TINY[model].save_gguf(scene.model.path / file)
