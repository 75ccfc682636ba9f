"""A searchable record, built from a case, a verified repair or a solved issue."""

import functools
import re

from pydantic import BaseModel

from load_doctor.knowledge.matching.case import Case
from load_doctor.knowledge.recall.repairs import Repair
from load_doctor.knowledge.recall.wording import gist, terms
from load_doctor.tools.domain.findings import Similar
from load_doctor.tools.secrets import printable

TEXT_CHARS = 800

_CONDITION = re.compile(r"\{%.*?%\}", re.DOTALL)
_VALUE = re.compile(r"\{\{.*?\}\}", re.DOTALL)


class Recallable(BaseModel, frozen=True):
    id: str
    shown: Similar
    text: str
    """What a query is compared with: a title and a root error."""
    code: str = ""
    """The case whose signature matches it."""

    @functools.cached_property
    def terms(self) -> frozenset[str]:
        return terms(self.text)


def _text(title: str, error: str) -> str:
    return gist(printable(f"{title}. {error}"))[:TEXT_CHARS]


def of_case(code: str, case: Case) -> Recallable:
    advice = _VALUE.sub("…", _CONDITION.sub("", case.fixes[0].summary))
    url = next(iter(case.sources), None)
    shown = Similar(title=case.title, url=url, summary=" ".join(advice.split()))
    return Recallable(
        id=f"case:{code}", shown=shown, text=_text(case.title, case.example), code=code
    )


def of_repair(repair: Repair) -> Recallable:
    shown = Similar(
        title=f"Repaired in run {repair.run}: {repair.cause}",
        source="repair",
        summary=repair.summary,
    )
    text = _text(repair.error[: TEXT_CHARS * 2], repair.cause)
    return Recallable(
        id=f"repair:{repair.code}:{repair.learned}", shown=shown, text=text, code=repair.code
    )


def of_issue(
    id: str, *, title: str, url: str, error: str, resolution: str, code: str
) -> Recallable:
    shown = Similar(title=printable(title), url=url, source="issue", summary=printable(resolution))
    return Recallable(id=id, shown=shown, text=_text(title, error), code=code)
