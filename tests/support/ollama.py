"""Ollama's program, and files in its formats."""

import hashlib
import json
from pathlib import Path

import gguf
import numpy as np

from load_doctor.evals.models.gguf_writer import finish

PROGRAMS = Path(__file__).parents[2] / ".engines/ollama/bin"
_CONFIG = {"model_format": "gguf", "model_family": "llama", "model_families": ["llama"]}


def store_model(store, name, weights):
    """Gives the path of the weights' blob."""

    def layer(kind, data):
        digest = hashlib.sha256(data).hexdigest()
        (store / "blobs" / f"sha256-{digest}").write_bytes(data)
        return {"mediaType": f"application/{kind}", "digest": f"sha256:{digest}", "size": len(data)}

    folder = store / "manifests/registry.ollama.ai/library" / name
    folder.mkdir(parents=True)
    (store / "blobs").mkdir(exist_ok=True)
    model = layer("vnd.ollama.image.model", weights)
    config = layer("vnd.docker.container.image.v1+json", json.dumps(_CONFIG).encode())
    manifest = {"schemaVersion": 2, "config": config, "layers": [model]}
    (folder / "latest").write_text(json.dumps(manifest))
    return store / "blobs" / model["digest"].replace(":", "-")


def write_adapter(path, width):
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_type("adapter")
    writer.add_string("adapter.type", "lora")
    writer.add_float32("adapter.lora.alpha", 4)
    for part, shape in (("a", (4, width)), ("b", (width, 4))):
        writer.add_tensor(f"blk.0.attn_q.weight.lora_{part}", np.full(shape, 0.01, np.float32))
    finish(writer)
