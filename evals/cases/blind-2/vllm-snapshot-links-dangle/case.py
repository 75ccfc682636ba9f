"""A Granite in the layout of the Hub cache; every blob stays on disk."""

import hashlib

import kit

REVISION = "5d1e07c9b3a84f62e0c7d915a6b48f03c2e7a1d4"
SNAPSHOT = kit.MODEL / "snapshots" / REVISION


def build():
    kit.tiny_hf("Granite", 229, attention_multiplier=0.125)
    files = sorted(kit.MODEL.iterdir())
    for folder in (SNAPSHOT, kit.MODEL / "blobs", kit.MODEL / "refs"):
        folder.mkdir(parents=True)
    (kit.MODEL / "refs" / "main").write_text(REVISION, encoding="utf-8")
    for path in files:
        digest = hashlib.sha256(path.read_bytes()).hexdigest()
        path.rename(kit.MODEL / "blobs" / digest)
        (SNAPSHOT / path.name).symlink_to(f"../../blobs/{digest}")


def relink():
    for link in sorted(SNAPSHOT.iterdir()):
        digest = link.readlink().name
        link.unlink()
        link.symlink_to(kit.MODEL / "blobs" / digest)
