"""What the worker needs from an engine: `Driver` in `tools/engines/NAME/rehearsal_driver.py`."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, Protocol

_QUANTIZATION = re.compile(rb'"(quantization|quantization_config|compression_config)"\s*:\s*\{')


class Unrehearsable(Exception):
    """The launch may be fine, but this part of it cannot be rehearsed."""


class Driver(Protocol):
    """Created once, which imports the engine. Each launch then uses it in a forked process."""

    uses_gpu: bool
    trusts_code: bool
    """Whether the launch allows remote code. Set by `parse`, which turns it off."""
    pipeline_stages: int
    is_whole: bool
    """Whether one rank holds every tensor unchanged: no parallelism, no online quantization."""
    quantized: bool
    generates: bool
    """False for embeddings and scores, which need no output matrix."""
    hf_config: Any

    def parse(self, arguments: list[str]) -> None: ...

    def configure(self, folder: str, whole: bool) -> None:
        """Read the model from `folder`. With `whole`, change the settings to make `is_whole`."""

    def load_tokenizer(self) -> None: ...

    def build(self, pipeline_stage: int) -> Any:
        """The model of that stage's last tensor parallel rank, which reads each tensor's end."""

    def weight_files(self, model: Any) -> list[str]:
        """The paths that the loader would read. Raises Unrehearsable for an unusual loader."""

    def load(self, model: Any, weights: Iterable[tuple[str, Any]]) -> Any: ...

    def verify(self, model: Any, loaded: Any) -> None:
        """Run the engine's own check for missing weights on the result of `load`."""


def is_quantized(folder: Path) -> bool:
    """Whether the checkpoint is stored quantized, as opposed to quantized while it loads."""
    for name in ("config.json", "params.json"):
        with suppress(OSError):
            if _QUANTIZATION.search((folder / name).read_bytes()):
                return True
    return any(folder.glob("*quant*.json"))
