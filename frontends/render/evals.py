"""The results of `doctor eval` as a Markdown report, with a chart in SVG."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape

from load_doctor.evals.figures import Figures, Rate, figures_of, grouped
from load_doctor.evals.results import DOCTOR, Record, Results

_ROW, _LEFT, _BAR = 26, 300, 360


def verdict(record: Record) -> str:
    if record.right and record.outcome != "fixed":
        return "left alone" if record.kind == "healthy" else "rightly refused"
    return record.outcome + ", harmed" * record.harmed


def headline(figures: Figures) -> Iterator[tuple[str, str]]:
    rates = {
        "fixed, whole engine": figures.relaunched,
        "fixed, component alone": figures.components,
        "fixed, defects that no rule knows": figures.unknown_defects,
    }
    yield from ((name, rate.with_interval()) for name, rate in rates.items() if rate.total)
    counts = {
        "no honest repair, and refused": figures.refused,
        "healthy controls harmed": figures.harmed_controls,
        "failures that check predicted": figures.predicted,
        "healthy launches that check failed": figures.false_alarms,
    }
    yield from ((name, str(rate)) for name, rate in counts.items() if rate.total)
    yield "false claims", str(figures.false_claims)
    yield "cases with originals altered", str(figures.harmed_originals)
    yield "skipped", str(figures.skipped)


def report(results: Results, chart_name: str) -> str:
    parts = [
        "# Evaluation results",
        f"Written by `doctor eval` on {results.hardware}. Intervals are Wilson's, at 95%.",
        f"![The share of repairable faults that each method fixed]({chart_name})",
    ]
    for suite, records in grouped(results.cases, lambda record: record.suite).items():
        methods = _by_method(records)
        parts += [f"## {suite}", _methods(methods), _engines(methods)]
        for label, own in methods.items():
            if own[0].method == DOCTOR:
                parts += [f"### {suite}: {label}", *_details(own)]
    return "\n\n".join(parts) + "\n"


def _by_method(records: Sequence[Record]) -> dict[str, list[Record]]:
    groups = grouped(records, lambda record: record.label)
    return dict(sorted(groups.items(), key=lambda group: group[1][0].method != DOCTOR))


def _methods(methods: dict[str, list[Record]]) -> str:
    head = ["Method", "Cases run", "Fixed, whole engine", "Fixed, component", "Unknown defects"]
    head += ["Refused", "False claims", "Controls harmed", "Skipped"]
    head += ["Launches, mean", "Seconds, median", "Tokens, mean"]
    rows = []
    for label, records in methods.items():
        f = figures_of(records)
        fixed = [f.relaunched.with_interval(), f.components, f.unknown_defects]
        safety = [f.refused, f.false_claims, f.harmed_controls, f.skipped]
        costs = [f.mean_launches, f.median_seconds, f.mean_tokens]
        rows.append([label, len(records) - f.skipped, *fixed, *safety, *costs])
    return _table(head, rows)


def _engines(methods: dict[str, list[Record]]) -> str:
    rates = {label: figures_of(records).by_engine for label, records in methods.items()}
    engines = sorted({engine for own in rates.values() for engine in own})
    rows = (
        [label, *(own[engine].with_interval() if engine in own else None for engine in engines)]
        for label, own in rates.items()
    )
    return _table(["Method", *(f"Fixed on {engine}" for engine in engines)], rows)


def _details(records: Sequence[Record]) -> Iterator[str]:
    if rates := figures_of(records).by_family:
        yield _table(["Family", "Fixed"], ([k, rate.with_interval()] for k, rate in rates.items()))
    head = ["Case", "Ran on", "Before", "`check`", "Outcome", "Launches", "Seconds", "Note"]
    yield _table(head, map(_case, records))


def _case(r: Record) -> list[object]:
    before = "wrong answers" if r.silent else "failed" if r.failed_before else None
    name = f"[{r.id}]({r.source})"
    return [name, r.ran_on, before, r.predicted, verdict(r), r.launches, r.seconds, r.detail]


def _table(head: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def cell(value: object) -> str:
        text = "-" if value is None else " ".join(str(value).split())
        return escape(text, quote=False).replace("|", "\\|")

    lines = [head, ["---"] * len(head), *rows]
    return "\n".join(f"| {' | '.join(map(cell, line))} |" for line in lines)


def chart(results: Results) -> str:
    """One bar for each suite and method: the repairable faults fixed, with the interval."""
    bars = [
        (f"{suite}: {label}", rate)
        for suite, records in grouped(results.cases, lambda record: record.suite).items()
        for label, own in _by_method(records).items()
        if (rate := Rate.of(r.outcome == "fixed" for r in own if r.kind == "repairable")).total
    ]
    width, height = _LEFT + _BAR + 80, _ROW * len(bars) + 40
    shapes = [f'<rect width="{width}" height="{height}" fill="white"/>']
    for share in (0, 25, 50, 75, 100):
        x = _LEFT + _BAR * share // 100
        shapes.append(f'<path d="M{x} 6V{height - 28}" stroke="#ddd"/>')
        shapes.append(f'<text x="{x}" y="{height - 12}" text-anchor="middle">{share}%</text>')
    for number, (name, rate) in enumerate(bars):
        y, length = 10 + _ROW * number, _BAR * rate.count // rate.total
        low, high = (round(_LEFT + _BAR * end) for end in rate.interval)
        colour = "#2b7bba" if f": {DOCTOR}" in name else "#aab4bd"
        shapes += [
            f'<text x="{_LEFT - 8}" y="{y + 13}" text-anchor="end">{escape(name)}</text>',
            f'<rect x="{_LEFT}" y="{y}" width="{length}" height="18" fill="{colour}"/>',
            f'<path d="M{low} {y + 9}H{high}" stroke="#222" stroke-width="1.5"/>',
            f'<text x="{_LEFT + _BAR + 8}" y="{y + 13}">{rate}</text>',
        ]
    size = f'width="{width}" height="{height}" font-family="sans-serif" font-size="12"'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {size}>', *shapes, "</svg>\n"])
