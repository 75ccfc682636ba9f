"""Steps that damage, move or add files, as downloads and editors do."""

import codecs
import hashlib
import json
import shutil
from typing import Any

from load_doctor.evals.faults.stage import GGUF, Scene
from load_doctor.evals.models import extras, smollm


def replace_text(scene: Scene, file: str, old: str, new: str) -> None:
    path = scene.model.path / file
    path.write_text(path.read_text().replace(old, new))


def record_download(scene: Scene) -> None:
    """As if SmolLM2 had been fetched with `hf download --local-dir`."""
    scene.model.record_download(smollm.snapshot().name)


def keep_in_hub_cache(scene: Scene, name: str = GGUF) -> None:
    """Record the file's hash, and put an intact copy in a private Hub cache."""
    path, cache = scene.model.path / name, scene.work.parent / "hub"
    scene.model.record_download("0" * 39 + "1")
    blobs = cache / "models--example--model" / "blobs"
    blobs.mkdir(parents=True)
    shutil.copyfile(path, blobs / hashlib.sha256(path.read_bytes()).hexdigest())
    scene.env["HF_HUB_CACHE"] = str(cache)


def truncate(scene: Scene, name: str = GGUF) -> None:
    scene.model.truncate(name)


def zero(scene: Scene, name: str = GGUF, at: float = 0.5, megabytes: int = 32) -> None:
    scene.model.overwrite(name, at, bytes(megabytes << 20))


def lfs_pointer(scene: Scene, name: str = GGUF) -> None:
    scene.model.leave_lfs_pointer(name)


def delete(scene: Scene, name: str) -> None:
    (scene.model.path / name).unlink()


def move(scene: Scene, source: str, target: str) -> None:
    """Move a file. Both paths are relative to the working directory."""
    aside = (scene.work / source).rename(scene.work / ".moving")
    (scene.work / target).parent.mkdir(parents=True, exist_ok=True)
    aside.rename(scene.work / target)


def copy_in(scene: Scene, name: str) -> None:
    """Copy a file from the case's folder into the model's."""
    shutil.copyfile(scene.files / name, scene.model.path / name)


def copy_from_snapshot(scene: Scene, name: str) -> None:
    """Copy a file from SmolLM2's checkpoint into the model's folder."""
    shutil.copyfile(smollm.snapshot() / name, scene.model.path / name)


def byte_order_mark(scene: Scene, name: str) -> None:
    """Add a UTF-8 byte order mark, as some Windows editors do."""
    path = scene.model.path / name
    path.write_bytes(codecs.BOM_UTF8 + path.read_bytes())


def write_json(scene: Scene, file: str, **values: Any) -> None:
    (scene.model.path / file).write_text(json.dumps(values))


def write_text(scene: Scene, file: str, text: str) -> None:
    (scene.model.path / file).write_text(text)


def copy_snapshot_links(scene: Scene) -> None:
    """Replace the model with `cp -a` of a Hub cache snapshot, whose relative links then dangle."""
    cache, commit = scene.work.parent / "hub", smollm.snapshot().name
    repository = cache / "models--HuggingFaceTB--SmolLM2-135M-Instruct"
    for folder in ("blobs", "refs", f"snapshots/{commit}"):
        (repository / folder).mkdir(parents=True)
    (repository / "refs/main").write_text(commit)
    for file in [path for path in scene.model.path.iterdir() if path.is_file()]:
        data = file.read_bytes()
        blob = hashlib.sha1(b"blob %d\0" % len(data) + data)
        digest = (hashlib.sha256(data) if file.suffix == ".safetensors" else blob).hexdigest()
        file.rename(repository / "blobs" / digest)
        for link in (file, repository / "snapshots" / commit / file.name):
            link.symlink_to(f"../../blobs/{digest}")
    scene.env["HF_HUB_CACHE"] = str(cache)


def edit_json(scene: Scene, file: str, remove: tuple[str, ...] = (), **values: Any) -> None:
    scene.model.edit_json(file, *remove, **values)


def tool_template(scene: Scene) -> None:
    extras.add_tool_template(scene.model)


def peft_adapter(scene: Scene, name: str, strength: float = 0.1, rank: int = 8) -> None:
    """Write a LoRA adapter beside the model, replacing one of that name."""
    shutil.rmtree(scene.work / name, ignore_errors=True)
    extras.write_adapter(scene.model, scene.work / name, strength, rank)
