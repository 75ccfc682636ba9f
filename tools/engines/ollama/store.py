"""Ollama's store: a manifest for each name, and blobs that are named by their SHA-256."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from load_doctor.tools.checkpoint.records import digest_of

_NAME = re.compile(r"(?:(?:(\w[\w.:-]*)/)?(\w[\w-]*)/)?(\w[\w.-]*)(?::(\w[\w.-]*))?")
_OF_THE_SERVICE = "/usr/share/ollama/.ollama/models"
ALWAYS_HASHED = 16 << 20


@dataclass(frozen=True)
class Layer:
    kind: str
    path: Path
    size: int


@dataclass(frozen=True)
class StoredModel:
    store: Path
    manifest: Path

    def layers(self) -> list[Layer]:
        """Empty if the manifest is damaged."""
        try:
            listed = json.loads(self.manifest.read_bytes())
            return [
                Layer(
                    entry["mediaType"].rpartition(".")[2].replace("v1+json", "config"),
                    self.store / "blobs" / Path(entry["digest"].replace(":", "-")).name,
                    entry["size"],
                )
                for entry in (*listed["layers"], listed["config"])
            ]
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            return []

    def damage(self, deep: bool) -> Iterator[tuple[Path, str]]:
        """Each damaged file, with what is wrong. Large blobs are hashed only if `deep`."""
        if not (layers := self.layers()):
            yield self.manifest, "its manifest is not valid"
        for layer in layers:
            path = layer.path
            if not path.exists():
                yield path, f"its {layer.kind} blob is missing"
            elif (size := path.stat().st_size) != layer.size:
                yield path, f"its {layer.kind} blob has {size:,} of {layer.size:,} bytes"
            elif (deep or size < ALWAYS_HASHED) and _differs(path):
                yield path, f"its {layer.kind} blob does not have the hash in its name"


def _differs(blob: Path) -> bool:
    digest = blob.name.removeprefix("sha256-")
    return os.access(blob, os.R_OK) and digest_of(blob, digest) != digest


def is_name(reference: str) -> bool:
    return _NAME.fullmatch(reference) is not None and not reference.endswith((".gguf", ".bin"))


def stored_model(name: str, environ: Mapping[str, str]) -> StoredModel | None:
    """None if it has not been pulled or created, or if this user cannot read the store."""
    if not (found := _NAME.fullmatch(name)):
        return None
    parts = found[1] or "registry.ollama.ai", found[2] or "library", found[3], found[4] or "latest"
    own = environ.get("OLLAMA_MODELS")
    for store in [own] if own else [f"{environ.get('HOME')}/.ollama/models", _OF_THE_SERVICE]:
        if os.access(manifest := Path(store, "manifests", *parts), os.R_OK):
            return StoredModel(Path(store), manifest)
    return None
