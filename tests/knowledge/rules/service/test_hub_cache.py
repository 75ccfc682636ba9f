"""Files in the Hub cache, whose blobs are named by their hash. The Hub itself is switched off."""

import os
from pathlib import Path

import pytest

from tests.support.hub_server import COMMIT, described
from tests.support.services import Launch, write_adapter


def cache(folder, repo):
    """Moves a folder's files into the cache as a download leaves them, and gives the snapshot."""
    root = Path(os.environ["HF_HUB_CACHE"], f"models--{repo.replace('/', '--')}")
    for part in ("blobs", "refs", f"snapshots/{COMMIT}"):
        (root / part).mkdir(parents=True)
    (root / "refs/main").write_text(COMMIT)
    for path in list(folder.iterdir()):
        listed = described(path.name, path.read_bytes())
        blob = path.replace(root / "blobs" / listed.get("lfs", listed)["oid"])
        (root / "snapshots" / COMMIT / path.name).symlink_to(blob)
    return root / "snapshots" / COMMIT


def flip(path):
    """The lowest bit of a weight, or one space of a JSON file: only a hash can tell."""
    data = bytearray(path.read_bytes())
    if path.suffix == ".json":
        data[data.index(b" ")] = ord("\t")
    else:
        data[-1000] ^= 1
    path.write_bytes(data)


@pytest.mark.parametrize(
    ("repo", "file", "code"),
    [
        ("model", None, None),
        ("model", "model.safetensors", "weights-wrong-bytes"),
        ("model", "tokenizer.json", "cached-file-altered"),
        ("model", "config.json", "cached-file-altered?"),
        ("tuned", "adapter_model.safetensors", "adapter-damaged"),
    ],
)
def test_a_blob_must_have_the_hash_that_names_it(folder, monkeypatch, repo, file, code):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    write_adapter(folder / "tuned")
    snapshots = {name: cache(folder / name, f"acme/{name}") for name in ("model", "tuned")}
    (folder / "model").rmdir()
    (folder / "model").symlink_to(snapshots["model"])
    if file:
        flip(snapshots[repo] / file)
    launch = Launch(folder, "--enable-lora --lora-modules tuned=acme/tuned", depth="deep")
    assert launch.codes == [code] * bool(code)
