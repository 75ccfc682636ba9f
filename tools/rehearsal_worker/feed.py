"""Gives the engine's loader tensors without data, and records where each one is copied."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import torch

from load_doctor.tools.rehearsal_worker.driver import Driver, Unrehearsable
from load_doctor.tools.rehearsal_worker.errors import is_artifact
from load_doctor.tools.rehearsal_worker.meta import Weightless, applied, tensors_in

SAMPLES = 12
"""If this many of a large group of like tensors are rejected, the rest are not tried."""


class Header(NamedTuple):
    dtype: Any
    shape: tuple[int, ...]


class Region(NamedTuple):
    """A part of a storage."""

    offset: int
    layout: tuple[tuple[int, int], ...]
    size: int
    """In bytes."""

    @classmethod
    def of(cls, tensor: Any) -> "Region":
        steps = zip(tensor.shape, tensor.stride(), strict=True)
        layout = tuple(sorted((length, step) for length, step in steps if length > 1 and step))
        count = math.prod(length for length, _ in layout) if tensor.numel() else 0
        return cls(tensor.storage_offset(), layout, count * tensor.element_size())


Headers = Mapping[str, Header]


@dataclass
class Load:
    """What one call of the loader did."""

    writes: dict[str, dict[Region, frozenset[str]]] = field(
        default_factory=lambda: defaultdict(dict)
    )
    """By parameter: each region written, with the tensors that its content came from."""
    reads: dict[str, set[Region]] = field(default_factory=lambda: defaultdict(set))
    error: Exception | None = None
    finished: bool = False
    """Whether the loader took every tensor, even if it then raised an error."""
    result: Any = None

    def written(self, parameter: str) -> int:
        return sum(region.size for region in self.writes.get(parameter, ()))

    def read_all(self, name: str, header: Header) -> bool:
        size: int = math.prod(header.shape) * header.dtype.itemsize
        return sum(region.size for region in self.reads.get(name, ())) >= size


def template(name: str) -> str:
    """The name without its layer and expert numbers."""
    return re.sub(r"(?<![^.])\d+(?![^.])", "#", name)


def _storage(tensor: Any) -> int:
    return int(tensor.untyped_storage()._cdata)


class _Recorder(Weightless):
    def __init__(self, parameters: Mapping[str, Any]) -> None:
        super().__init__()
        self.load = Load()
        self.parameters = {_storage(parameter): name for name, parameter in parameters.items()}
        self.fed: dict[int, str] = {}
        self.sources: dict[int, frozenset[str]] = {}
        # Storages are known by their addresses, which must not be reused.
        self.alive = [parameter.untyped_storage() for parameter in parameters.values()]
        self.guessed_from: frozenset[str] | None = None
        """Set when the loader asked for a value since it took the last tensor."""

    def feed(self, headers: Headers) -> Iterator[tuple[str, Any]]:
        for name, (dtype, shape) in headers.items():
            tensor = torch.empty(shape, dtype=dtype, device="meta")
            self.fed[_storage(tensor)] = name
            self._derive(tensor, frozenset([name]))
            self.guessed_from = None
            yield name, tensor
        self.load.finished = True

    def _derive(self, tensor: Any, sources: frozenset[str]) -> None:
        self.alive.append(tensor.untyped_storage())
        key = _storage(tensor)
        self.sources[key] = self.sources.get(key, frozenset()) | sources

    def _note(self, name: str, inputs: list[Any]) -> frozenset[str]:
        """Record what an operation reads and writes. Returns the tensors that it draws on."""
        target = inputs[0] if name.endswith("_") else None
        sources: frozenset[str] = frozenset()
        for tensor in inputs[1:] if name in ("copy_", "fill_", "zero_") else inputs:
            key = _storage(tensor)
            sources |= self.sources.get(key, frozenset())
            if key in self.fed:
                self.load.reads[self.fed[key]].add(Region.of(tensor))
        if target is not None and (parameter := self.parameters.get(_storage(target))):
            origin = sources or self.guessed_from or frozenset()
            self.load.writes[parameter][Region.of(target)] = origin
        elif target is not None and sources:
            self._derive(target, sources)
        return sources

    def on_values(self, func: Any, name: str, inputs: list[Any], args: Any, kwargs: Any) -> Any:
        if inputs:
            self._note(name, inputs)
        return func(*args, **kwargs)

    def on_meta(self, func: Any, name: str, inputs: list[Any], args: Any, kwargs: Any) -> Any:
        sources = self._note(name, inputs)
        if name in ("_local_scalar_dense", "equal", "allclose"):
            self.guessed_from = sources
            if name != "_local_scalar_dense":
                return True
            return False if args[0].dtype == torch.bool else 1
        result = super().on_meta(func, name, inputs, args, kwargs)
        if sources and not name.endswith("_"):
            for tensor in tensors_in([result]):
                self._derive(tensor, sources)
        return result

    def note_replaced(self, before: Mapping[str, Any], after: Mapping[str, Any]) -> None:
        """A loader may assign a parameter a new tensor, where most copy into it."""
        for key, name in self.parameters.items():
            new = after.get(name)
            if new is None or _storage(new) != key:
                sources = self._note("assign", [new]) if new is not None else frozenset()
                self.load.writes[name] = {Region.of(before[name]): sources}


class Feeder:
    def __init__(self, driver: Driver, model: Any) -> None:
        self.driver, self.model = driver, model

    def run(self, headers: Headers) -> Load:
        before = dict(self.model.named_parameters())
        recorder = _Recorder(before)
        try:
            with applied(recorder, self.driver.uses_gpu):
                recorder.load.result = self.driver.load(self.model, recorder.feed(headers))
        except Exception as error:
            if recorder.guessed_from is not None or is_artifact(error, "tensors"):
                raise Unrehearsable(f"the loader needs real tensors: {error!r}") from error
            recorder.load.error = error
        recorder.note_replaced(before, dict(self.model.named_parameters()))
        return recorder.load

    def rejected(self, headers: Headers) -> list[str]:
        """Every tensor that makes the loader raise. The loader itself stops at the first."""
        # Some loaders also raise at the end, for the tensors that they were not given.
        incomplete = self.run({}).error

        def fails(names: list[str]) -> bool:
            load = self.run({name: headers[name] for name in names})
            return load.error is not None and not (
                load.finished and incomplete and _place(load.error) == _place(incomplete)
            )

        def search(names: list[str]) -> list[str]:
            if not names or not fails(names):
                return []
            if len(names) == 1:
                return names
            step = len(names) // SAMPLES
            if step > 1 and all(fails([name]) for name in names[::step]):
                return names
            return search(names[: len(names) // 2]) + search(names[len(names) // 2 :])

        groups: dict[tuple[str, Header], list[str]] = defaultdict(list)
        for name, header in headers.items():
            groups[template(name), header].append(name)
        found = {name for names in groups.values() for name in search(names)}
        return [name for name in headers if name in found]

    def run_accepted(self, headers: Headers) -> tuple[Load, list[str]]:
        """Load the tensors that the loader accepts, and name the others."""
        load = self.run(headers)
        rejected = set(self.rejected(headers)) if load.error else set()
        if rejected:
            load = self.run({name: h for name, h in headers.items() if name not in rejected})
        return load, [name for name in headers if name in rejected]


def _place(error: BaseException) -> tuple[Any, int]:
    trace = error.__traceback__
    while trace and trace.tb_next:
        trace = trace.tb_next
    return (trace.tb_frame.f_code, trace.tb_lineno) if trace else (None, 0)
