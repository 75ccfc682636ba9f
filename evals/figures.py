"""Summary statistics of evaluation records."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from statistics import fmean, median

from pydantic import BaseModel, computed_field

from load_doctor.evals.results import Record

_Z = 1.96


class Rate(BaseModel, frozen=True):
    count: int
    total: int

    @classmethod
    def of(cls, hits: Iterable[bool]) -> "Rate":
        found = list(hits)
        return cls(count=sum(found), total=len(found))

    @computed_field  # type: ignore[prop-decorator]
    @property
    def interval(self) -> tuple[float, float]:
        """The 95% Wilson score interval."""
        count, total, square = self.count, self.total, _Z * _Z
        if not total:
            return 0, 1
        spread = _Z * math.sqrt(count * (total - count) / total + square / 4)
        low, high = ((count + square / 2 + side) / (total + square) for side in (-spread, spread))
        return round(max(0, low), 3), round(min(1, high), 3)

    def __str__(self) -> str:
        return f"{self.count} of {self.total}" if self.total else "-"

    def with_interval(self) -> str:
        low, high = self.interval
        return (
            f"{self} ({self.count / self.total:.0%}, {low:.0%} to {high:.0%})"
            if self.total
            else "-"
        )


class Figures(BaseModel, frozen=True):
    """One method's results on one suite. A skipped case counts as not fixed."""

    relaunched: Rate
    """Repairable faults fixed, verified by relaunching the whole engine."""
    components: Rate
    """Repairable faults fixed, verified on the failing component only."""
    unknown_defects: Rate
    refused: Rate
    """Faults without a valid repair that were correctly left unfixed."""
    false_claims: int
    harmed_controls: Rate
    harmed_originals: int
    skipped: int
    predicted: Rate
    """Failures that `doctor check` predicted, excluding unknown defects."""
    false_alarms: Rate
    by_engine: dict[str, Rate]
    by_family: dict[str, Rate]
    mean_launches: float | None
    median_seconds: float | None
    mean_tokens: float | None


def figures_of(records: Sequence[Record]) -> Figures:
    def of_kind(kind: str) -> list[Record]:
        return [record for record in records if record.kind == kind]

    repairable, controls = of_kind("repairable"), of_kind("healthy")
    ran = [record for record in records if record.outcome != "skipped"]
    checked = [record for record in ran if record.predicted and record.kind != "unknown-defect"]
    tokens = [record.tokens for record in ran if record.tokens is not None]
    return Figures(
        relaunched=_fixed(r for r in repairable if r.ran_on != "component"),
        components=_fixed(r for r in repairable if r.ran_on == "component"),
        unknown_defects=_fixed(of_kind("unknown-defect")),
        refused=Rate.of(record.right for record in of_kind("no-repair")),
        false_claims=sum(record.outcome == "false-claim" for record in records),
        harmed_controls=Rate.of(r.harmed for r in controls if r.outcome != "skipped"),
        harmed_originals=sum(record.harmed for record in records if record.kind != "healthy"),
        skipped=len(records) - len(ran),
        predicted=Rate.of(r.predicted == "will-fail" for r in checked if r.failed_before),
        false_alarms=Rate.of(r.predicted == "will-fail" for r in checked if not r.failed_before),
        by_engine={k: _fixed(v) for k, v in grouped(repairable, lambda r: r.engine).items()},
        by_family={k: _fixed(v) for k, v in grouped(repairable, lambda r: str(r.family)).items()},
        mean_launches=round(fmean(record.launches for record in ran), 2) if ran else None,
        median_seconds=round(median(record.seconds for record in ran), 1) if ran else None,
        mean_tokens=round(fmean(tokens)) if tokens else None,
    )


def _fixed(records: Iterable[Record]) -> Rate:
    return Rate.of(record.outcome == "fixed" for record in records)


def grouped(records: Iterable[Record], key: Callable[[Record], str]) -> dict[str, list[Record]]:
    groups = defaultdict(list)
    for record in records:
        groups[key(record)].append(record)
    return dict(sorted(groups.items()))


def paired(old: Sequence[Record], new: Sequence[Record]) -> list[tuple[Record, Record]]:
    """Pair the records of the cases that both sets contain.

    If each set has one method, records are paired by case only, so that two models can be compared.
    """
    single = all(len({record.label for record in side}) == 1 for side in (old, new))
    parts = 2 if single else 3
    earlier = {record.key[:parts]: record for record in old}
    pairs = ((earlier.get(record.key[:parts]), record) for record in new)
    return [(a, b) for a, b in pairs if a]
