"""How well each of an engine's parsers fits what a model's chat template writes."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from load_doctor.tools.domain.markers import FENCE, markers_in
from load_doctor.tools.engines.abilities import ParserKind
from load_doctor.tools.facts import Facts
from load_doctor.tools.tokenizer.rendering import ANSWER, ARGUMENT, QUESTION, TOOL

if TYPE_CHECKING:
    from load_doctor.tools.engines.parser_source import ParserFormat

GOOD, POOR = 0.7, 0.5
"""Shares of their markers that a template and a parser have in common."""
_SUBJECT: dict[ParserKind, re.Pattern[str]] = {
    "tool": re.compile(
        r"(?i)^(?!.*(respon|result|output)).*(tool|call|func|param|arg|invoke|action|python)"
    ),
    "reasoning": re.compile(r"(?i)think|thought|reason|channel|inner"),
}
_PYTHON_CALL = re.compile(rf"\[{TOOL}\({ARGUMENT}\s*=")


def _squashed(text: object) -> str:
    return re.sub(r"[\W_]", "", str(text).lower())


@dataclass(frozen=True, eq=False, repr=False)
class ParserFit:
    facts: Facts
    kind: ParserKind

    @property
    def chosen(self) -> str | None:
        service = self.facts.service
        return service.tool_parser if self.kind == "tool" else service.reasoning_parser

    @property
    def registered(self) -> list[str]:
        abilities = self.facts.abilities
        return abilities.tool_parsers if self.kind == "tool" else abilities.reasoning_parsers

    @cached_property
    def formats(self) -> dict[str, ParserFormat]:
        return self.facts.companions.parsers(self.kind)

    @cached_property
    def sample(self) -> str:
        """The template's text for reasoning. For tools, a call as the template renders it, or
        else the instructions on calls that it gives the model."""
        template, tokenizer = self.facts.companions.template, self.facts.companions.tokenizer
        if template is None or self.kind == "reasoning":
            return template.text if template else ""
        rendering = tokenizer.render(template.for_tools or template.text)
        call = rendering.text("call", holding="Oslo").rpartition(QUESTION)[2]
        return call if TOOL in call else rendering.text("offer", holding=TOOL)

    def _markers(self, name: str) -> set[str]:
        return set(filter(_SUBJECT[self.kind].search, self.formats[name].markers))

    @cached_property
    def written(self) -> set[str]:
        """The markers on this subject that the template writes and some parser looks for."""
        template, tokenizer = self.facts.companions.template, self.facts.companions.tokenizer
        written = markers_in(self.sample) & {
            m for name in self.formats for m in self._markers(name)
        }
        if template and self.kind == "tool":
            plain = tokenizer.render(template.for_tools or template.text)
            written -= markers_in(plain.text("history", holding=ANSWER))
        return written

    @cached_property
    def tokens(self) -> set[str]:
        return markers_in(" ".join(self.facts.companions.tokenizer.added))

    def lacking(self, name: str) -> list[str]:
        """The tokens that the parser demands and the tokenizer certainly does not have."""
        vocabulary = self.facts.companions.tokenizer.vocabulary
        demanded = self.formats[name].tokens if name in self.formats else []
        return [token for token in demanded if vocabulary and token not in vocabulary]

    def _is_kin(self, name: str) -> bool:
        """Whether the parser or its class is named after the model's type."""
        model_type = _squashed(self.facts.shape.config.get("model_type") or "?")
        own = _squashed(self.formats[name].class_name)
        return bool(model_type) and (
            own.startswith(model_type) or model_type.startswith(_squashed(name))
        )

    def score(self, name: str) -> float | None:
        """From 0 to 1. None if the parser's source or the template gives nothing to compare."""
        own = self._markers(name) if name in self.formats else set()
        if "pythonic" in name and TOOL in self.sample:
            return float(bool(_PYTHON_CALL.search(self.sample))) * (
                0.9 + 0.1 * (own <= self.tokens)
            )
        if not own or not self.sample:
            return None
        if self.written:
            # Some parsers read several formats, and know more markers than any template has.
            return len(own & self.written) / len(own | self.written)
        # A template may leave it to the model to write the marker, which is then one of its tokens.
        return GOOD * (own <= self.tokens and not _PYTHON_CALL.search(self.sample))

    def _estimate(self, name: str) -> float:
        """Where there are no markers to compare, the model's type is all there is to go by."""
        if (score := self.score(name)) is not None:
            return score
        if self.sample:
            return GOOD * (self._is_kin(name) and not self._markers(name))
        built_in = self.facts.service.template is None and not self.facts.companions.template
        named = _squashed(self.formats[name].class_name).partition(self.kind)[0]
        return GOOD * (
            built_in and _squashed(self.facts.config.get("model_type")) in (named, _squashed(name))
        )

    @cached_property
    def best(self) -> list[str]:
        """The parsers that fit, best first, and one name for each class."""

        def rank(name: str) -> tuple[float, ...]:
            own = self.formats[name]
            found = markers_in(self.sample)
            # Many reasoning parsers look for <think>, and differ in the turn markers they expect.
            shared = sum(1 if m in found else -1 for m in own.markers) * (self.kind == "reasoning")
            # The format that other parsers extend or alias is the general one.
            users = sum(own.lineage[0] in f.lineage for f in self.formats.values() if own.lineage)
            main = _squashed(own.class_name).startswith(_squashed(name))
            fenced = (FENCE in own.markers) == (FENCE in self.sample)
            return self._estimate(name), fenced, self._is_kin(name), shared, users, main

        usable = (name for name in self.formats if not self.lacking(name))
        ranked = sorted(usable, key=rank, reverse=True)
        fitting = [name for name in ranked if self._estimate(name) >= GOOD]
        # Failing that, one that also reads later versions of the format.
        wider = (
            n for n in ranked if self._estimate(n) >= POOR and self.written <= self._markers(n)
        )
        fitting = fitting or list(wider)
        first = {self.formats[name].class_name: name for name in reversed(fitting)}
        return [name for name in fitting if name in first.values()]

    def is_misfit(self, name: str) -> bool:
        score = self.score(name)
        known = bool(self.written) or TOOL in self.sample
        return bool(self.lacking(name)) or (
            score is not None and score < POOR and known and bool(self.best)
        )
