"""Tools that need only a report's text and the knowledge base. The bot gets no others."""

from collections.abc import Iterable

from load_doctor.agent.investigator.tools.base import Scene, Tool, listed, page
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.domain.findings import Similar


def _log(scene: Scene) -> list[str]:
    if scene.state.report is None:
        raise DoctorError("there is no log yet")
    return scene.state.report.text.splitlines()


def citable(scene: Scene, found: Iterable[Similar]) -> list[str]:
    """Local repairs tell of this machine, so they come only with access to it."""
    kept = [similar for similar in found if scene.planner or similar.source != "repair"]
    scene.links |= {similar.url for similar in kept if similar.url}
    return [" | ".join(filter(None, (s.title, s.summary[:300], s.url))) for s in kept]


class SearchLog(Tool):
    """Lines of the log that hold this text (no regular expression; any case)."""

    name = "search_log"
    text: str

    def run(self, scene: Scene) -> str:
        lines = enumerate(_log(scene), 1)
        return listed(f"{n}|{line}" for n, line in lines if self.text.lower() in line.lower())


class ReadLog(Tool):
    """A page of the log, from this line on."""

    name = "read_log"
    line: int = 1

    def run(self, scene: Scene) -> str:
        return page(_log(scene), self.line)


class SearchKnowledge(Tool):
    """Known failures and solved issues that resemble an error message, with their links."""

    name = "search_knowledge"
    query: str

    def run(self, scene: Scene) -> str:
        from load_doctor.knowledge.recall.api import recall

        return listed(citable(scene, recall(self.query[:1000], notice=lambda text: None)))


TOOLS: list[type[Tool]] = [SearchLog, ReadLog, SearchKnowledge]
