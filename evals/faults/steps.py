"""The steps from which a case is built. Each public function here is one."""

import codecs
import hashlib
import json
import re
import shutil
import socket
import subprocess
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from load_doctor.evals.case import Step
from load_doctor.evals.faults import gguf, installation
from load_doctor.evals.faults.checkpoint import Copy, Stored
from load_doctor.evals.models import smollm
from load_doctor.tools.errors import DoctorError

GGUF = "model.gguf"


@dataclass
class Scene:
    work: Path
    """The folder in which commands run. Its files are the user's originals."""
    installation: Path
    files: Path
    """The case's own folder."""
    port: int
    held: ExitStack
    env: dict[str, str] = field(default_factory=dict)

    @property
    def model(self) -> Copy:
        return Copy(self.work / "model")

    @property
    def owns_installation(self) -> bool:
        return self.installation.parent == self.work.parent

    def own_packages(self) -> Path:
        """The site-packages of a copy of the environment, made on first use."""
        if not self.owns_installation:
            self.installation = installation.clone(self.installation, self.work.parent / "env")
        return installation.site_packages(self.installation)


STEPS: dict[str, Callable[..., None]] = {}


def _step(function: Callable[..., None]) -> Callable[..., None]:
    STEPS[function.__name__] = function
    return function


def perform(scene: Scene, step: Step) -> None:
    for name, given in step.items():
        if isinstance(given, dict):
            STEPS[name](scene, **given)
        else:
            STEPS[name](scene, *([] if given is None else [given]))


@_step
def config(scene: Scene, remove: tuple[str, ...] = (), **values: Any) -> None:
    scene.model.edit_config(*remove, **values)


@_step
def replace_text(scene: Scene, file: str, old: str, new: str) -> None:
    path = scene.model.path / file
    path.write_text(path.read_text().replace(old, new))


@_step
def reshard(scene: Scene, shards: int) -> None:
    scene.model.reshard(shards)


@_step
def prefix_tensors(scene: Scene, prefix: str) -> None:
    scene.model.rename(lambda name: prefix + name)


@_step
def drop_tensors(scene: Scene, pattern: str) -> None:
    scene.model.rename(lambda name: None if re.search(pattern, name) else name)


@_step
def add_tensors(scene: Scene, **shapes: list[int]) -> None:
    scene.model.add(
        {n: Stored("F32", tuple(s), np.ones(s, np.float32).tobytes()) for n, s in shapes.items()}
    )


@_step
def untie(scene: Scene) -> None:
    """The same function, with an output matrix that is not the embedding.

    Half of the final norm's signs are flipped, and the same columns of the matrix.
    """
    tensors = scene.model.tensors()
    norm, embedding = tensors["model.norm.weight"], tensors["model.embed_tokens.weight"]
    signs = np.resize(np.array([0, 0x8000], "<u2"), norm.shape)
    for name, stored in (("model.norm.weight", norm), ("lm_head.weight", embedding)):
        bits = np.frombuffer(stored.data, "<u2").reshape(stored.shape)
        tensors[name] = stored._replace(data=(bits ^ signs).tobytes())
    scene.model.save(tensors)
    scene.model.edit_config(tie_word_embeddings=False)


@_step
def fuse_experts(scene: Scene) -> None:
    """As Transformers 5 holds them: `experts.gate_up_proj` and `experts.down_proj`."""
    tensors = scene.model.tensors()
    for router in [name for name in tensors if name.endswith(".mlp.gate.weight")]:
        stem, count = router.replace("gate.weight", "experts"), tensors[router].shape[0]
        for parts in (("gate", "up"), ("down",)):
            each = [tensors.pop(f"{stem}.{n}.{p}_proj.weight") for n in range(count) for p in parts]
            rows, columns = each[0].shape
            shape, data = (count, rows * len(parts), columns), b"".join(t.data for t in each)
            tensors[f"{stem}.{'_'.join(parts)}_proj"] = Stored(each[0].dtype, shape, data)
    scene.model.save(tensors)


@_step
def record_download(scene: Scene) -> None:
    """As if SmolLM2 had been fetched with `hf download --local-dir`."""
    scene.model.record_download(smollm.snapshot().name)


@_step
def keep_in_hub_cache(scene: Scene, name: str = GGUF) -> None:
    """A recorded hash, and a sound copy of the file in a Hub cache of the scene's own."""
    path, cache = scene.model.path / name, scene.work.parent / "hub"
    scene.model.record_download("0" * 39 + "1")
    blobs = cache / "models--example--model" / "blobs"
    blobs.mkdir(parents=True)
    shutil.copyfile(path, blobs / hashlib.sha256(path.read_bytes()).hexdigest())
    scene.env["HF_HUB_CACHE"] = str(cache)


@_step
def truncate(scene: Scene, name: str = GGUF) -> None:
    scene.model.truncate(name)


@_step
def zero(scene: Scene, name: str = GGUF, at: float = 0.5, megabytes: int = 32) -> None:
    scene.model.overwrite(name, at, bytes(megabytes << 20))


@_step
def lfs_pointer(scene: Scene, name: str = GGUF) -> None:
    scene.model.leave_lfs_pointer(name)


@_step
def delete(scene: Scene, name: str) -> None:
    (scene.model.path / name).unlink()


@_step
def move(scene: Scene, source: str, target: str) -> None:
    """Both are relative to the folder in which the command runs."""
    aside = (scene.work / source).rename(scene.work / ".moving")
    (scene.work / target).parent.mkdir(parents=True, exist_ok=True)
    aside.rename(scene.work / target)


@_step
def copy_in(scene: Scene, name: str) -> None:
    """A file of the case's folder goes into the model's."""
    shutil.copyfile(scene.files / name, scene.model.path / name)


@_step
def copy_from_snapshot(scene: Scene, name: str) -> None:
    """A file of SmolLM2's checkpoint goes into the model's folder."""
    shutil.copyfile(smollm.snapshot() / name, scene.model.path / name)


@_step
def byte_order_mark(scene: Scene, name: str) -> None:
    """As some editors on Windows save a file."""
    path = scene.model.path / name
    path.write_bytes(codecs.BOM_UTF8 + path.read_bytes())


@_step
def write_json(scene: Scene, file: str, **values: Any) -> None:
    (scene.model.path / file).write_text(json.dumps(values))


@_step
def metadata(scene: Scene, **values: Any) -> None:
    """Of the GGUF file. Null removes a key."""
    gguf.rewrite(scene.model.path / GGUF, metadata=values)


@_step
def gguf_tensors(scene: Scene, **shapes: list[int] | None) -> None:
    """Null removes the tensors whose names begin so, and a shape adds one."""
    gguf.rewrite(scene.model.path / GGUF, tensors=shapes)


@_step
def split(scene: Scene, tensors_per_part: int) -> None:
    gguf.rewrite(scene.model.path / GGUF, per_part=tensors_per_part)


@_step
def unstack_experts(scene: Scene) -> None:
    """`blk.0.ffn_up_exps.weight` becomes `blk.0.ffn_up.0.weight` and so on."""
    gguf.rewrite(scene.model.path / GGUF, unstack=True)


@_step
def add_projector(scene: Scene, kind: str) -> None:
    gguf.write_projector(scene.model.path / "mmproj-f16.gguf", kind)


@_step
def take_port(scene: Scene) -> None:
    scene.held.enter_context(socket.create_server(("127.0.0.1", scene.port)))


@_step
def env(scene: Scene, **values: str) -> None:
    scene.env |= values


@_step
def install(scene: Scene, requirements: list[str]) -> None:
    for requirement in requirements:
        installation.install(requirement, scene.own_packages())


@_step
def plant(scene: Scene, path: str, old: str, new: str) -> None:
    """Edit a source file in a copy of the environment."""
    installation.edit(scene.own_packages() / path, old, new)


@_step
def component(scene: Scene) -> None:
    """Put a launcher that makes the case's one real call in the place of vLLM's server."""
    installation.add_launcher(scene.own_packages(), scene.files / "call.py")


@_step
def run(scene: Scene, script: str) -> None:
    """A script of the case's folder, in the engine's interpreter, since it needs torch."""
    command: list[Path | str] = [scene.installation / "bin/python", "-P", scene.files / script]
    done = subprocess.run(command, cwd=scene.model.path, capture_output=True, text=True)
    if done.returncode:
        raise DoctorError(f"{script} failed: {done.stderr.strip()[-300:]}")
