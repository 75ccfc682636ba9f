"""Move the model into a Hub cache beside it, laid out as a download leaves it."""

import hashlib
from pathlib import Path

COMMIT = "3f1c9a7be2d04c58a6b1e09d7c42f85a1b6d30e7"

model = Path.cwd()
repository = model.parent / "huggingface/hub/models--example--tiny-llama"
for folder in ("blobs", "refs", f"snapshots/{COMMIT}"):
    (repository / folder).mkdir(parents=True)
(repository / "refs/main").write_text(COMMIT)
for file in sorted(model.iterdir()):
    data = file.read_bytes()
    blob = hashlib.sha1(b"blob %d\0" % len(data) + data)
    digest = (hashlib.sha256(data) if file.suffix == ".safetensors" else blob).hexdigest()
    file.rename(repository / "blobs" / digest)
    (repository / "snapshots" / COMMIT / file.name).symlink_to(f"../../blobs/{digest}")
model.rmdir()
