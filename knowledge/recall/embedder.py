"""all-MiniLM-L6-v2 on ONNX Runtime: finding its files, and turning text into unit vectors."""

import contextlib
import functools
import hashlib
import os
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from load_doctor.tools.home import cache, write_text

REPO = "Xenova/all-MiniLM-L6-v2"
FILES = ("tokenizer.json", "onnx/model_quantized.onnx")
TOKENS = 256
RETRY_SECONDS = 600

_DOWNLOAD = """
import sys
from huggingface_hub import hf_hub_download
for name in sys.argv[3:]:
    hf_hub_download(sys.argv[1], name, cache_dir=sys.argv[2], token=False, etag_timeout=5)
"""


class NoModel(Exception):
    """The message says why the embedding model is unavailable."""


class Embedder:
    def __init__(self, folder: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(folder / FILES[0]))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(TOKENS)
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 4
        # A short text gains nothing from threads, and their busy-waiting slows a loading engine.
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            str(folder / FILES[1]), options, providers=["CPUExecutionProvider"]
        )

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        # One at a time: in a quantized model, a text's vector would depend on its batch.
        return [self._vector(text) for text in texts]

    def _vector(self, text: str) -> list[float]:
        import numpy as np

        ids = np.array([self._tokenizer.encode(text).ids], dtype=np.int64)
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        mean = self._session.run(None, inputs)[0][0].mean(axis=0)
        return list((mean / np.linalg.norm(mean)).tolist())


def _is_complete(folder: Path) -> bool:
    return all((folder / name).is_file() for name in FILES)


def _snapshot(hub_cache: Path) -> Path | None:
    snapshots = hub_cache.glob(f"models--{REPO.replace('/', '--')}/snapshots/*")
    return next(filter(_is_complete, sorted(snapshots)), None)


def _download(target: Path, seconds: float, insist: bool) -> None:
    from huggingface_hub import constants

    if os.environ.get("HF_HUB_OFFLINE", "").lower() in ("1", "true", "yes", "on"):
        raise NoModel("HF_HUB_OFFLINE is set")
    endpoint = os.environ.get("HF_ENDPOINT", constants.ENDPOINT)
    failed = target / f"failed-{hashlib.sha256(endpoint.encode()).hexdigest()[:12]}"
    with contextlib.suppress(FileNotFoundError):
        if not insist and time.time() - failed.stat().st_mtime < RETRY_SECONDS:
            raise NoModel(failed.read_text(encoding="utf-8"))
    # huggingface_hub has no overall timeout, so download in a subprocess that has one.
    command = [sys.executable, "-P", "-c", _DOWNLOAD, REPO, str(target), *FILES]
    try:
        subprocess.run(command, timeout=seconds, check=True, capture_output=True)
    except (subprocess.TimeoutExpired, subprocess.CalledProcessError) as error:
        late = isinstance(error, subprocess.TimeoutExpired)
        reason = f"its download took over {seconds:g} s" if late else "its download failed"
        write_text(failed, reason)
        raise NoModel(reason) from error


def _folder(seconds: float, insist: bool) -> Path:
    if chosen := os.environ.get("DOCTOR_EMBEDDING_MODEL"):
        if not _is_complete(folder := Path(chosen).expanduser()):
            raise NoModel(f"{folder} does not hold {' and '.join(FILES)}")
        return folder
    own = cache() / "models"
    if found := _snapshot(own):
        return found
    from huggingface_hub import constants

    if found := _snapshot(Path(constants.HF_HUB_CACHE)):
        return found
    _download(own, seconds, insist)
    if found := _snapshot(own):
        return found
    raise NoModel("its download is incomplete")


_open = functools.cache(Embedder)


def load(*, insist: bool = False) -> Embedder:
    """`insist` waits longer for the download, and retries one that failed recently."""
    try:
        folder = _folder(300 if insist else 10, insist)
    except OSError as error:
        raise NoModel(str(error)) from error
    try:
        return _open(folder)
    except Exception as error:  # Both libraries raise classes of their own, or plain Exception.
        raise NoModel(f"the files in {folder} cannot be read; delete them") from error
