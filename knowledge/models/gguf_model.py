"""A GGUF model as llama.cpp will see it, for the rules about one."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath
from typing import Any

from load_doctor.tools.checkpoint.weights import Tensor, WeightFile
from load_doctor.tools.facts import Facts

_OVERRIDE = re.compile(r"([^=]+)=(int|float|bool|str):(.*)", re.DOTALL)
_OVERRIDE_TYPES = {"int": "u32", "float": "f32", "bool": "bool", "str": "str"}


def beside(facts: Facts, name: str) -> str:
    """The path of a file in the model's folder, written as the command writes that folder."""
    source = facts.checkpoint.source
    given = PurePath(source.reference)
    return str((given.parent if source.file else given) / name)


def is_model(stored: WeightFile) -> bool:
    """False for the other things that come as GGUF: projectors, adapters, importance matrices."""
    kind = stored.metadata.get("general.type", "model")
    return kind == "model" and stored.metadata.get("general.architecture") != "clip"


@dataclass(frozen=True, eq=False, repr=False)
class GgufModel:
    facts: Facts
    file: str
    stored: WeightFile

    @classmethod
    def of(cls, facts: Facts) -> "GgufModel | None":
        """None unless llama.cpp is given the first file of a model, and that file is intact."""
        file = facts.checkpoint.source.file
        stored = (
            facts.checkpoint.weights.get(file) if file and facts.engine.loader.uses_ggml else None
        )
        if not file or not stored or stored.format != "gguf" or stored.damage or not stored.known:
            return None
        first = is_model(stored) and not stored.metadata.get("split.no")
        return cls(facts, file, stored) if first else None

    @cached_property
    def given(self) -> list[str]:
        """The command's overrides, each as KEY=TYPE:VALUE."""
        uses = (a for a in self.facts.call.arguments if a.name == "--override-kv")
        return [item for use in uses for value in use.values for item in value.split(",")]

    @property
    def malformed_overrides(self) -> list[str]:
        return [item for item in self.given if not _OVERRIDE.fullmatch(item)]

    @cached_property
    def _overridden(self) -> dict[str, tuple[str, Any]]:
        found = {}
        for match in filter(None, map(_OVERRIDE.fullmatch, self.given)):
            key, kind, text = match.groups()
            value = (self.facts.engine.syntax.size(text) or 0) if kind == "int" else text
            found[key] = (_OVERRIDE_TYPES[kind], value)
        return found

    @cached_property
    def metadata(self) -> Mapping[str, Any]:
        return {**self.stored.metadata, **{k: v for k, (_, v) in self._overridden.items()}}

    def is_overridden(self, key: str) -> bool:
        return key in self._overridden

    def type_of(self, key: str) -> str | None:
        overridden = self._overridden.get(key)
        return overridden[0] if overridden else self.stored.metadata_types.get(key)

    @property
    def architecture(self) -> str:
        return str(self.metadata.get("general.architecture", ""))

    @property
    def tensors(self) -> Mapping[str, Tensor]:
        return self.facts.checkpoint.tensors

    @property
    def tokenizer_kind(self) -> str | None:
        """By its arrays: only BPE has merges, and only SentencePiece has scores."""
        kinds = {"gpt2": "tokenizer.ggml.merges", "llama": "tokenizer.ggml.scores"}
        meant = [kind for kind, needs in kinds.items() if needs in self.metadata]
        return meant[0] if len(meant) == 1 else None

    @property
    def parts(self) -> int:
        count = self.stored.metadata.get("split.count")
        return count if type(count) is int and count > 0 else 1

    def key(self, dimension: str) -> str:
        return f"{self.architecture}.{dimension}"

    def number(self, dimension: str) -> int:
        """0 if it is absent, or differs from layer to layer."""
        value = self.metadata.get(self.key(dimension))
        return value if type(value) is int else 0

    def head_size(self, part: str) -> int:
        """`part` is `key` or `value`."""
        heads = self.number("attention.head_count")
        implied = self.number("embedding_length") // heads if heads else 0
        return self.number(f"attention.{part}_length") or implied

    def shown(self, key: str) -> str:
        where = "--override-kv" if key in self._overridden else self.file
        said = f"= {str(self.metadata[key])[:80]}" if key in self.metadata else "is absent"
        return f"{where}: {key} {said}"

    def build_lacks(self, name: str) -> bool:
        """True only if the installed library certainly has no such name."""
        from load_doctor.tools.engines.llamacpp.program import holds

        words = self.facts.abilities.library_words
        return bool(words) and not (name and holds(words, name))
