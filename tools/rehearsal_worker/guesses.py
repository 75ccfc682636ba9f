"""Guesses at the checkpoint tensors that would fill a parameter. The loader then tests each."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from load_doctor.tools.rehearsal_worker.feed import Header, Headers, Load, template

_NUMBER = re.compile(r"(?<![^.])\d+(?![^.])")
_USUAL_FUSIONS = {
    "qkv_proj": ["q_proj", "k_proj", "v_proj"],
    "gate_up_proj": ["gate_proj", "up_proj"],
}


class Guesser:
    def __init__(self, model: Any, stored: Headers, load: Load) -> None:
        self.model, self.stored = model, stored
        self.examples: dict[str, dict[str, tuple[str, str]]] = defaultdict(dict)
        """By the templates of a parameter and of a tensor that went into it: one such pair."""
        for parameter, regions in load.writes.items():
            for name in frozenset().union(*regions.values()) & stored.keys():
                self.examples[template(parameter)].setdefault(template(name), (parameter, name))

    def from_other_layers(self, name: str, parameter: Any) -> Iterator[tuple[str, Header]]:
        """What the same parameter got in another layer, or for another expert."""
        for other, tensor in self.examples.get(template(name), {}).values():
            theirs, ours = _NUMBER.findall(other), _NUMBER.findall(name)
            numbers, pattern = _NUMBER.findall(tensor), template(tensor).replace("#", "{}")
            if numbers == theirs:
                yield pattern.format(*ours), self.stored[tensor]
            elif numbers[:-1] == theirs and parameter.dim():
                for expert in range(parameter.shape[0]):
                    yield pattern.format(*ours, expert), self.stored[tensor]

    def from_own_name(self, name: str, parameter: Any) -> Iterator[tuple[str, Header]]:
        """The parameter's name, with a fused module taken apart, under the checkpoint's prefix."""
        path, _, leaf = name.rpartition(".")
        module, shape = self.model.get_submodule(path), list(parameter.shape)
        parent, _, last = path.rpartition(".")
        axis = getattr(parameter, "output_dim", None) or 0
        parts, sizes = self._fusions.get(last, ()), getattr(module, "output_sizes", ())
        if shape and len(parts) == len(sizes) > 1:
            for part, size in zip(parts, sizes, strict=True):
                piece = (*shape[:axis], shape[axis] * size // sum(sizes), *shape[axis + 1 :])
                yield self._respelt(f"{parent}.{part}.{leaf}"), Header(parameter.dtype, piece)
        if shape and hasattr(module, "org_vocab_size"):
            shape[axis] = module.org_vocab_size
        for spelling in dict.fromkeys((self._respelt(name), name)):
            yield spelling, Header(parameter.dtype, tuple(shape))

    @cached_property
    def _fusions(self) -> Mapping[str, list[str]]:
        fusions = dict(_USUAL_FUSIONS)
        for module in self.model.modules():
            fusions |= getattr(type(module), "packed_modules_mapping", None) or {}
        return fusions

    @cached_property
    def _prefixes(self) -> dict[str, str]:
        """The engine's prefixes, each with the checkpoint's, learnt from the loaded tensors."""
        found = {}
        for pairs in self.examples.values():
            for parameter, tensor in pairs.values():
                ours, theirs = _NUMBER.split(parameter), _NUMBER.split(tensor)
                if len(ours) > 1 and len(theirs) > 1:
                    found[ours[0]] = theirs[0]
        return found

    def _respelt(self, name: str) -> str:
        prefix = _NUMBER.split(name)[0]
        return self._prefixes.get(prefix, prefix) + name.removeprefix(prefix)
