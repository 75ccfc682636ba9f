"""Moves a tiny Qwen3 into a Hub cache in the working folder and leaves `cp -a` links."""

import hashlib
from pathlib import Path

import kit

REPO = Path("hf-cache/hub/models--acme--tiny-qwen3")
REVISION = hashlib.sha1(b"tiny-qwen3").hexdigest()


def build():
    kit.tiny_hf("Qwen3", 329)


def damage():
    snapshot = REPO / "snapshots" / REVISION
    for folder in (snapshot, REPO / "blobs", REPO / "refs"):
        folder.mkdir(parents=True)
    (REPO / "refs" / "main").write_text(REVISION)
    for path in sorted(kit.MODEL.iterdir()):
        digest = hashlib.sha256(path.read_bytes()).hexdigest()
        path.rename(REPO / "blobs" / digest)
        for link in (snapshot / path.name, path):
            link.symlink_to(f"../../blobs/{digest}")
