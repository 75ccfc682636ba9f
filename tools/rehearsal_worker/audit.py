"""Lists every missing, misshapen, unexpected and ignored tensor of a checkpoint.

A parameter that stays empty is only a suspicion: engines pad parameters, and build some that they
never use. A tensor counts as missing when the loader, given it, copies it into the empty place.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any

import torch

from load_doctor.tools.rehearsal_worker.feed import Feeder, Header, Headers, Load, template
from load_doctor.tools.rehearsal_worker.guesses import Guesser
from load_doctor.tools.rehearsal_worker.reference import Shapes

_OPTIONAL = re.compile(r"\.(_?([qkv]|kv|prob)_(scale|zero_point)|input_scale_ub|(w\d+_)?g_idx\w*)$")
"""Quantization parameters with a default."""
_ESSENTIAL = re.compile(r"\.(w\d+_)?(q?weight(_packed|_scale|_scale_inv)?|scales)$")
Guess = tuple[str, Header]


class Audit:
    def __init__(self, feeder: Feeder, stored: Headers, reference: Callable[[], Shapes]) -> None:
        self.feeder, self.stored, self._read_reference = feeder, stored, reference
        self.parameters = dict(feeder.model.named_parameters())
        self.wanted: Shapes = {}
        self.load = feeder.run(stored)
        self.error = self.load.error or self._engine_verdict()
        self.rejected: list[str] = []
        if self.load.error:
            self.load, self.rejected = feeder.run_accepted(stored)
        self.accepted = stored.keys() - set(self.rejected)

    def _engine_verdict(self) -> Exception | None:
        try:
            self.feeder.driver.verify(self.feeder.model, self.load.result)
        except ValueError as error:
            return error
        return None

    def result(self) -> dict[str, Any]:
        ignored = [n for n in self.stored if n in self.accepted and n not in self.load.reads]
        # If the loader stopped early, empty parameters show nothing.
        if self.load.finished:
            self._find_misshapen()
            self._find_missing()
        return {
            "missing": {n: s for n, s in self.wanted.items() if n not in self.stored},
            "misshapen": {n: s for n, s in self.wanted.items() if n in self.stored},
            "unexpected": [name for name in self.rejected if name not in self.wanted],
            "ignored": [name for name in ignored if 0 not in self.stored[name].shape],
        }

    @cached_property
    def reference(self) -> Shapes:
        """Empty if the loader rejects most of it as it stands, as with a model saved headless."""
        shapes = self._read_reference()
        refused = sum(shapes.get(name) == self.stored[name].shape for name in self.rejected)
        return {} if 2 * refused > len(shapes) else shapes

    def _unfilled(self) -> dict[str, Any]:
        return {
            name: parameter
            for name, parameter in self.parameters.items()
            if self.load.written(name) < parameter.nbytes and not self._is_optional(name)
        }

    def _is_optional(self, parameter: str) -> bool:
        driver = self.feeder.driver
        if "lm_head." in parameter and not self._is_named_by_engine(parameter):
            # Some models build an output matrix that they then do not use.
            return not driver.generates or getattr(driver.hf_config, "tie_word_embeddings", False)
        return bool(_OPTIONAL.search(parameter))

    def _find_misshapen(self) -> None:
        """Tensors that the loader cropped or padded without an error."""
        suspects = {n for n in self.load.reads if not self.load.read_all(n, self.stored[n])}
        for parameter in self._unfilled():
            suspects.update(*self.load.writes.get(parameter, {}).values())
        proper = {
            name: header._replace(shape=self.reference[name])
            for name, header in self.stored.items()
            if name in suspects and self.reference.get(name, header.shape) != header.shape
        }
        if not proper:
            return
        trial, rejected = self.feeder.run_accepted(proper)
        proper = {n: h for n, h in proper.items() if n not in rejected and trial.read_all(n, h)}
        self.wanted |= {name: header.shape for name, header in proper.items()}
        accepted = {n: proper.get(n, h) for n, h in self.stored.items() if n in self.accepted}
        self.load = self.feeder.run(accepted)

    def _find_missing(self) -> None:
        if not self._unfilled():
            return
        guesser = Guesser(self.feeder.model, self.stored, self.load)
        self._try(self._from_reference())
        self._try(self._from_other_layers(guesser))
        self._try(self._transposed())
        required = {n: p for n, p in self._unfilled().items() if self._is_required(n)}
        self._try(self._from_own_names(guesser, required))
        for name, parameter in required.items():
            # No checkpoint name was found for these, so the engine's own has to do.
            if (
                self._is_named_by_engine(name)
                and not self.load.written(name)
                and name not in self.stored
            ):
                self.wanted[name] = tuple(parameter.shape)

    def _from_reference(self) -> Iterator[Guess]:
        # The reference is not quantized, so it cannot say what a quantized module lacks.
        quantized = self.feeder.driver.quantized
        present = {_module(name) for name in self.accepted if quantized and name in self.load.reads}
        for name, shape in self.reference.items():
            if _module(name) not in present:
                stored = self.stored.get(name)
                yield name, Header(stored.dtype if stored else torch.bfloat16, shape)

    def _from_other_layers(self, guesser: Guesser) -> Iterator[Guess]:
        """Layers may differ by design, as with a shared KV cache. The reference shows that."""
        known = {*self.reference, *map(_module, self.reference)}
        kinds = set(map(template, known))
        for name, parameter in self._unfilled().items():
            for guess, header in guesser.from_other_layers(name, parameter):
                if all(n in known or template(n) not in kinds for n in (guess, _module(guess))):
                    yield guess, header

    def _transposed(self) -> Iterator[Guess]:
        for name in self.rejected:
            dtype, shape = self.stored[name]
            if len(shape) > 1:
                yield name, Header(dtype, (*shape[:-2], shape[-1], shape[-2]))

    def _from_own_names(self, guesser: Guesser, required: dict[str, Any]) -> Iterator[Guess]:
        modules = set(map(_module, self.reference))
        for name, parameter in required.items():
            for guess, header in guesser.from_own_name(name, parameter):
                if not modules or _module(guess) in modules or self._is_named_by_engine(name):
                    yield guess, header

    def _is_required(self, name: str) -> bool:
        if name.endswith(".bias") and not self.load.written(weight := f"{_module(name)}.weight"):
            name = weight if weight in self.parameters else name
        unlisted = self.feeder.driver.quantized or not self.reference
        return self._is_named_by_engine(name) or (unlisted and bool(_ESSENTIAL.search(name)))

    @cached_property
    def _quoted_by_engine(self) -> set[str]:
        return set(re.findall(r"'([\w.]+)'", str(self.error)))

    def _is_named_by_engine(self, parameter: str) -> bool:
        return not self.rejected and parameter in self._quoted_by_engine

    def _try(self, guesses: Iterable[Guess]) -> None:
        """Keep the guesses that the loader copies, whole, into places that are still empty."""
        headers = {n: h for n, h in guesses if n not in self.accepted and n not in self.wanted}
        if not headers or not self._unfilled():
            return
        trial, _ = self.feeder.run_accepted(headers)
        places = _places(trial)
        for name, header in headers.items():
            if name in places and trial.read_all(name, header) and self._claim(places[name]):
                self.wanted[name] = header.shape

    def _claim(self, writes: Load) -> bool:
        for name, regions in writes.writes.items():
            if name not in self.parameters or self._is_optional(name):
                return False
            known = self.load.writes.get(name, {})
            # Several tensors may be joined before one copy, and they then claim it together.
            new = [region for region, sources in regions.items() if known.get(region) != sources]
            total = self.load.written(name) + sum(region.size for region in new)
            if any(region in known for region in new) or total > self.parameters[name].nbytes:
                return False
        for name, regions in writes.writes.items():
            self.load.writes[name] |= regions
        return True


def _module(name: str) -> str:
    return name.rpartition(".")[0]


def _places(load: Load) -> dict[str, Load]:
    """The writes of each tensor."""
    places: dict[str, Load] = defaultdict(Load)
    for parameter, regions in load.writes.items():
        for region, sources in regions.items():
            for name in sources:
                places[name].writes[parameter][region] = sources
    return dict(places)
