"""The knowledge base's entry points: search, learn a repair, look one up."""

from collections.abc import Callable, Sequence

from load_doctor.knowledge.recall import embedder, index, repairs, vectors
from load_doctor.knowledge.recall.entry import of_repair
from load_doctor.knowledge.recall.search import Search, prepare
from load_doctor.tools.domain.findings import Finding, Similar
from load_doctor.tools.secrets import printable


def _one_line(text: str) -> str:
    return " ".join(printable(text).split())


def recall(
    query: str, *, codes: Sequence[str] = (), limit: int = 5, notice: Callable[[str], None]
) -> list[Similar]:
    """What resembles a root error: verified repairs, the cases in `codes`, then the nearest.

    If a store or the embedding model is unavailable, this calls `notice` once and does not raise.
    """
    return _ranked(Search(query, codes), 0.5, notice)[:limit]


def browse(
    query: str, *, codes: Sequence[str], limit: int, notice: Callable[[str], None]
) -> list[Similar]:
    """`recall` for `kb search`: free text needs a lower threshold, and vectors for all cases."""
    if not codes:
        prepare()
    return _ranked(Search(query, codes), 0.35, notice)[:limit]


def _ranked(search: Search, cut_off: float, notice: Callable[[str], None]) -> list[Similar]:
    found = search.ranked(cut_off)
    if search.problems:
        notice(_one_line(f"Searching by keyword: {'; '.join(search.problems)}."))
    return found


def learn(repair: repairs.Repair, notice: Callable[[str], None]) -> None:
    try:
        index.share(of_repair(repairs.store(repair)))
    except OSError as problem:
        notice(_one_line(f"The repair could not be remembered: {problem}."))
    except (embedder.NoModel, vectors.StoreError) as problem:
        notice(_one_line(f"The repair is remembered here, but not shared: {problem}."))


def remembered(error: str, *, model: str | None = None) -> list[Finding]:
    """The repairs that were verified for this error, newest first.

    Changes that belong to one checkpoint come back only when `model` names that same one.
    """
    return [repair.finding(model) for repair in repairs.for_error(error)]
