"""Joins signatures, keywords and vectors into one ranking."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

from load_doctor.knowledge.matching.library import load_cases
from load_doctor.knowledge.recall import catalogue, embedder, index, repairs, vectors
from load_doctor.knowledge.recall.entry import TEXT_CHARS, Recallable, of_case, of_repair
from load_doctor.knowledge.recall.wording import Keywords, gist
from load_doctor.tools.domain.findings import Similar
from load_doctor.tools.secrets import printable

_VECTOR_SHARE = 0.6
_SIGNATURE = 0.7

_known: dict[str, tuple[object, Recallable]] = {}


def _cases() -> list[Recallable]:
    cases = load_cases()
    for code, case in cases.items():
        if code not in _known or _known[code][0] != case:
            _known[code] = (case, of_case(code, case))
    return [_known[code][1] for code in cases]


def prepare() -> None:
    """Embed every case in advance. Errors are left for the search itself to report."""
    with suppress(embedder.NoModel, vectors.StoreError):
        index.embed_cases(embedder.load(), _cases())


class Search:
    """One query. Each source that fails adds to `problems`, and the others carry on."""

    def __init__(self, query: str, codes: Sequence[str]) -> None:
        self.problems: list[str] = []
        self._query = query
        self._text = gist(printable(query[: TEXT_CHARS * 8]))[:TEXT_CHARS]
        self._codes = codes
        self._cosines: dict[str, float] = {}

    @cached_property
    def _keywords(self) -> Keywords:
        return Keywords(self._text, (case.terms for case in _cases()))

    def ranked(self, cut_off: float) -> list[Similar]:
        known = load_cases()
        matched = [of_case(code, known[code]) for code in self._codes if code in known]
        # When a signature matches, cases that are merely similar would mislead.
        cases = [] if matched else _cases()
        cases.sort(key=lambda case: -self._keywords.coverage(case.terms))
        issues = self._catalogued()
        neighbours = self._neighbours(cases, issues) if self._text else []
        learned = [of_repair(repair) for repair in repairs.every()]

        scored = [(of_repair(repair), 1.0) for repair in repairs.for_error(self._query)]
        others = [(entry, self._score(entry)) for entry in (*learned, *cases, *issues, *neighbours)]
        others.sort(key=lambda pair: (pair[0].shown.source != "repair", -pair[1]))
        others = [(entry, score) for entry, score in others if score >= cut_off]
        scored += [pair for pair in others if pair[0].shown.source == "repair"]
        scored += [(case, 1.0) for case in matched] + others

        best: dict[str, Similar] = {}
        for entry, score in scored:
            best.setdefault(entry.id, entry.shown.model_copy(update={"score": round(score, 3)}))
        return list(best.values())

    def _score(self, entry: Recallable) -> float:
        score = self._keywords.coverage(entry.terms)
        if (cosine := self._cosines.get(entry.id)) is not None:
            score = _VECTOR_SHARE * cosine + (1 - _VECTOR_SHARE) * score
        else:
            score *= 0.8
        if entry.code in self._codes:
            return _SIGNATURE + (1 - _SIGNATURE) * score
        # The record's error matches a different case than the query does.
        return score * 0.7 if entry.code and self._codes else score

    def _catalogued(self) -> list[Recallable]:
        if not catalogue.path().exists():
            return []
        try:
            with catalogue.opened() as issues:
                found = issues.with_terms(self._keywords.rarest(12), index.NEIGHBOURS)
                for code in self._codes[:3]:
                    found += issues.with_code(code, index.NEIGHBOURS)
                return found
        except vectors.StoreError as error:
            self.problems.append(str(error))
            return []

    def _neighbours(self, cases: list[Recallable], issues: list[Recallable]) -> list[Recallable]:
        store = vectors.chosen()
        if not cases and not store.exists():
            return []
        near: index.Near = []
        try:
            try:
                model = embedder.load()
            except embedder.NoModel as error:
                self.problems.append(f"the embedding model is not available ({error})")
                shared = isinstance(store, vectors.Server)
                return index.containing(store, self._keywords.rarest(4)) if shared else []
            (vector,) = model.embed([self._text])
            near += index.nearest_cases(model, vector, cases)
            if store.exists():
                near += index.nearest(store, vector, issues)
        except vectors.StoreError as error:
            self.problems.append(str(error))
        self._cosines = {entry.id: cosine for entry, cosine in near}
        return [entry for entry, _ in near]
