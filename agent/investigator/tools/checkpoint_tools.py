"""Read-only tools for the checkpoint's files and tensors."""

import re

from load_doctor.agent.investigator.bounds import leads_outside
from load_doctor.agent.investigator.tools.base import Scene, Tool, listed, page
from load_doctor.tools import units
from load_doctor.tools.checkpoint.checkpoint import Checkpoint
from load_doctor.tools.checkpoint.weights import Tensor
from load_doctor.tools.domain.errors import DoctorError

READ_LIMIT = 4 << 20
_TEXT = (".json", ".md", ".txt", ".py", ".jinja")
_NUMPY = {"F64": "<f8", "F32": "<f4", "F16": "<f2", "I64": "<i8", "I32": "<i4", "I8": "i1"}


def _names(checkpoint: Checkpoint) -> list[str]:
    """A model that is one file may lie among anything at all."""
    if checkpoint.source.file:
        return checkpoint.candidates
    return sorted(name for name in checkpoint.files if not name.startswith("."))


class ListFiles(Tool):
    """The checkpoint's files and their sizes."""

    name = "list_files"

    def run(self, scene: Scene) -> str:
        checkpoint = scene.facts.checkpoint
        names = sorted(_names(checkpoint), key=lambda name: name in checkpoint.candidates)
        return listed(f"{name} {units.size(checkpoint.files[name].size)}" for name in names)


class ReadFile(Tool):
    """A page of a text file of the checkpoint, or of a weight file's metadata."""

    name = "read_file"
    file: str
    line: int = 1

    def run(self, scene: Scene) -> str:
        checkpoint = scene.facts.checkpoint
        if self.file not in _names(checkpoint):
            raise DoctorError(f"{self.file} is no file of the checkpoint; see list_files")
        if weights := checkpoint.weights.get(self.file):
            stated = [f"{key} = {str(value)[:200]}" for key, value in weights.metadata.items()]
            return page(stated, self.line, numbered=False)
        entry = checkpoint.files[self.file]
        if leads_outside(checkpoint, self.file):
            raise DoctorError(f"{self.file} is a link that leaves the checkpoint")
        if not self.file.endswith(_TEXT):
            raise DoctorError(f"only {', '.join(_TEXT)} files can be read")
        return page(entry.read(0, READ_LIMIT).decode("utf-8", "replace").splitlines(), self.line)


class Tensors(Tool):
    """Names, types and shapes of the tensors whose name holds this text. Numbered ones are folded
    into one line. A whole name also gives the first values."""

    name = "tensors"
    text: str = ""

    def run(self, scene: Scene) -> str:
        checkpoint = scene.facts.checkpoint
        if found := checkpoint.tensors.get(self.text):
            values = _values(found, checkpoint.sample(self.text))
            return f"{self.text} {found.dtype} {list(found.shape)} in {found.file}\n{values}"
        groups: dict[str, list[str]] = {}
        for name, tensor in checkpoint.tensors.items():
            if self.text in name:
                described = f" {tensor.dtype} {list(tensor.shape)}"
                folded = re.sub(r"(?<=\.)\d+(?=\.)", "N", name) + described
                groups.setdefault(folded, []).append(name + described)
        return listed(
            f"{folded} x{len(each)}" if each[1:] else each[0] for folded, each in groups.items()
        )


def _values(tensor: Tensor, raw: bytes) -> str:
    import numpy as np

    if raw and tensor.dtype == "BF16":
        values = (np.frombuffer(raw, "<u2").astype("<u4") << 16).view("<f4")
    elif raw and tensor.dtype in _NUMPY:
        values = np.frombuffer(raw, _NUMPY[tensor.dtype])
    else:
        # Some quantizers keep their settings as JSON in a tensor of bytes.
        is_text = re.search(rb"[ -~]{16}", raw[:200])
        return f"first bytes: {raw[:200]!r}" if is_text else f"first bytes: {raw[:32].hex(' ')}"
    first = ", ".join(f"{value:.4g}" for value in values[:8])
    return f"{first}; of the first {len(values)}: min {values.min():.4g}, max {values.max():.4g}"


TOOLS: list[type[Tool]] = [ListFiles, ReadFile, Tensors]
