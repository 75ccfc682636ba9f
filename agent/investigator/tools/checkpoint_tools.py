"""Read-only tools for the files and tensors of the checkpoint, and of adapters and drafts."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from load_doctor.agent.investigator.bounds import checkpoint_at, leads_outside
from load_doctor.agent.investigator.tools import patterns
from load_doctor.agent.investigator.tools.base import Scene, Tool, listed, page
from load_doctor.tools import units
from load_doctor.tools.checkpoint.checkpoint import Checkpoint
from load_doctor.tools.checkpoint.files import CheckpointFile
from load_doctor.tools.checkpoint.formats import pickle
from load_doctor.tools.checkpoint.formats.opcodes import Call, Unsupported
from load_doctor.tools.checkpoint.training.nested import leaves
from load_doctor.tools.checkpoint.weights import Tensor, format_of
from load_doctor.tools.domain.errors import DoctorError

READ_LIMIT = 4 << 20
_TEXT = (".json", ".md", ".txt", ".py", ".jinja")
_PICKLES = (".bin", ".pt", ".pth", ".ckpt")
_NUMPY = {"F64": "<f8", "F32": "<f4", "F16": "<f2", "I64": "<i8", "I32": "<i4", "I8": "i1"}
Of = Annotated[
    str,
    Field(description="A subfolder, or an adapter or draft of the command. Default: the model."),
]


def _names(checkpoint: Checkpoint) -> list[str]:
    """A model that is one file may lie among anything at all."""
    if checkpoint.source.file:
        return [name for name in checkpoint.files if format_of(name) or name.endswith(".jinja")]
    return sorted(name for name in checkpoint.files if not name.startswith("."))


def files_of(checkpoint: Checkpoint) -> Iterator[str]:
    root = checkpoint.source.root
    for name in sorted(_names(checkpoint), key=lambda name: name in checkpoint.candidates):
        link = f" -> {(root / name).readlink()}" if root and (root / name).is_symlink() else ""
        yield f"{name} {units.size(checkpoint.files[name].size)}{link}"
    with suppress(OSError):
        for path in sorted(root.glob("[!.]*")) if root and not checkpoint.source.file else ():
            if path.is_dir():
                yield f"{path.name}/"
            elif not path.exists():
                yield f"{path.name} -> {path.readlink()}, which does not exist"


class ListFiles(Tool):
    """The checkpoint's files and subfolders, with sizes and the targets of links."""

    name = "list_files"
    of: Of = ""

    def run(self, scene: Scene) -> str:
        return listed(files_of(checkpoint_at(scene.facts, self.of)))


class ReadFile(Tool):
    """A page of a text file, of a weight file's metadata, or of what a pickle holds."""

    name = "read_file"
    file: str
    line: int = 1
    of: Of = ""

    def run(self, scene: Scene) -> str:
        checkpoint = checkpoint_at(scene.facts, self.of)
        if self.file not in _names(checkpoint):
            raise DoctorError(f"{self.file} is no file of the checkpoint; see list_files")
        entry = checkpoint.files[self.file]
        if format_of(self.file) in ("gguf", "safetensors"):
            header = checkpoint.header(self.file)
            if header.damage and not header.metadata and not leads_outside(checkpoint, self.file):
                return f"it {header.damage.detail}; its first bytes: {entry.read(0, 300)!r}"
            metadata = header.metadata
            stated = [f"{key} = {str(value)[:380]}" for key, value in metadata.items()]
            return page(stated, self.line, numbered=False)
        if leads_outside(checkpoint, self.file):
            raise DoctorError(f"{self.file} is a link that leaves the checkpoint")
        if self.file.endswith(_PICKLES):
            return page(list(patterns.folded(_pickled(entry))), self.line, numbered=False)
        if not self.file.endswith(_TEXT):
            raise DoctorError(f"only {', '.join(_TEXT + _PICKLES)} and weight files can be read")
        return page(entry.read(0, READ_LIMIT).decode("utf-8", "replace").splitlines(), self.line)


def _pickled(entry: CheckpointFile) -> Iterator[tuple[str, str]]:
    """Each value with the keys that lead to it. Nothing is unpickled."""
    try:
        saved = pickle.load(entry)
        found = list(leaves(saved.root))
    except (Unsupported, pickle.Cut, *pickle.MALFORMED) as error:
        raise DoctorError(f"it cannot be read as a file of torch.save: {error!r}") from error
    for keys, value in found:
        try:
            tensor = saved.tensor(value)
            yield " > ".join(keys), f"{tensor.dtype} {list(tensor.shape)}"
        except Unsupported:
            yield " > ".join(keys), "an object" if isinstance(value, Call) else type(value).__name__


class Tensors(Tool):
    """Names, types and shapes of the tensors whose name holds this text. Numbered ones are folded
    into one line. A whole name also gives statistics of its values."""

    name = "tensors"
    text: str = ""
    of: Of = ""

    def run(self, scene: Scene) -> str:
        checkpoint = checkpoint_at(scene.facts, self.of)
        weights = [name for name in checkpoint.files if format_of(name)]
        if weights and not checkpoint.tensors:
            # An adapter's file is none that an engine loads as a model.
            checkpoint = replace(checkpoint, source=replace(checkpoint.source, file=weights[0]))
        if found := checkpoint.tensors.get(self.text):
            values = _values(found, checkpoint.sample(self.text, READ_LIMIT))
            return f"{self.text} {found.dtype} {list(found.shape)} in {found.file}\n{values}"
        return listed(patterns.stored(checkpoint, self.text))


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
    finite = values[np.isfinite(values)].astype("<f8")
    counts = f"{(finite == 0).sum()} zero, {len(values) - len(finite)} NaN or infinite"
    if not len(finite):
        return f"{first}; of the first {len(values)}: {counts}"
    spread = f"min {finite.min():.4g}, max {finite.max():.4g}, mean {finite.mean():.4g}"
    return f"{first}; of the first {len(values)}: {spread}, std {finite.std():.4g}, {counts}"


class Tokenize(Tool):
    """Encode a text with tokenizer.json and decode it again, and render the chat template."""

    name = "tokenize"
    text: str = Field(default="Hello, world", max_length=400)

    def run(self, scene: Scene) -> str:
        return listed([*self._encoded(scene), *self._rendered(scene)])

    def _encoded(self, scene: Scene) -> Iterator[str]:
        from tokenizers import Tokenizer

        stored = scene.facts.companions.tokenizer
        for role, token in stored.special_tokens.items():
            yield f"{role}: {token!r}, id {stored.id_of(token)}"
        if not stored.pipeline:
            yield "there is no readable tokenizer.json to encode with"
            return
        try:
            tokenizer = Tokenizer.from_str(json.dumps(stored.pipeline))
            encoded = tokenizer.encode(self.text)
        except Exception as error:  # The library raises no narrower type.
            yield f"the tokenizers library fails: {error}"
            return
        yield f"tokens: {list(zip(encoded.tokens, encoded.ids, strict=True))}"
        yield f"decoded: {tokenizer.decode(encoded.ids, skip_special_tokens=False)!r}"

    def _rendered(self, scene: Scene) -> Iterator[str]:
        companions = scene.facts.companions
        if (template := companions.template) is None:
            yield "there is no chat template"
            return
        rendering = companions.tokenizer.render(template.text)
        yield f"the template in {template.where}: {rendering.problem or 'it renders'}"
        yield from (
            f"  {chat}: {text!r}" for chat in ("prompt", "reply") if (text := rendering.text(chat))
        )


TOOLS: list[type[Tool]] = [ListFiles, ReadFile, Tensors, Tokenize]
