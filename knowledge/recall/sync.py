"""Reads a tracker's solved issues into the knowledge base, oldest change first."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import httpx

from load_doctor.knowledge.matching.explain import explain_report
from load_doctor.knowledge.recall import catalogue, embedder, index, vectors
from load_doctor.knowledge.recall.entry import TEXT_CHARS, Recallable, of_issue
from load_doctor.knowledge.recall.github import PAGE, Api, GitHubError, Issue, timestamp
from load_doctor.knowledge.recall.resolution import resolution
from load_doctor.tools.logs.read import read_text

_TIMELINE_EVENTS = 5 * PAGE


@dataclass
class Tally:
    read: int = 0
    indexed: int = 0
    dropped: int = 0
    ahead: int = 0
    """About how many are still to be read."""


class Sync:
    """Each issue is committed with the cursor, so an interrupted sync resumes there."""

    def __init__(self, api: Api, repository: str, notice: Callable[[str], None]) -> None:
        self.tally = Tally()
        self._api = api
        self._issues = f"/repos/{repository}/issues"
        self._tracker = f"{httpx.URL(api.address).netloc.decode()}/{repository.lower()}"
        self._notice = notice
        self._store = vectors.chosen()

    def run(self, progress: Callable[[Tally], None], since: str | None = None) -> None:
        with catalogue.opened() as issues:
            model = self._model()
            for issue in self._changed(since or issues.cursor(self._tracker)):
                self._take(issues, issue)
                self.tally.read += 1
                progress(self.tally)
                if model and self.tally.read % PAGE == 0:
                    self._embed(issues, model)
            if model:
                self._embed(issues, model)

    def _model(self) -> embedder.Embedder | None:
        try:
            return embedder.load(insist=True)
        except embedder.NoModel as error:
            self._notice(
                f"The embedding model is not available ({error}). "
                "Issues are indexed by keyword, and a later sync adds their vectors."
            )
            return None

    def _changed(self, since: str | None) -> Iterator[Issue]:
        """Pages by timestamp: with page numbers, an issue updated meanwhile would hide another."""
        met: set[tuple[int, str]] = set()
        while True:
            query = {"state": "all", "sort": "updated", "direction": "asc"}
            for page, more in self._api.pages(
                self._issues, query | ({"since": since} if since else {})
            ):
                listed = [Issue.model_validate(item) for item in page]
                for left, issue in zip(range(len(listed))[::-1], listed, strict=True):
                    self.tally.ahead = left + more * PAGE
                    if (version := (issue.number, _updated(issue))) not in met:
                        met.add(version)
                        yield issue
                if more and listed and _updated(listed[-1]) > (since or ""):
                    since = _updated(listed[-1])
                    break
            else:
                return

    def _take(self, issues: catalogue.Catalogue, issue: Issue) -> None:
        id = f"{self._tracker}#{issue.number}"
        if issues.seen(id) == _updated(issue):
            return
        if entry := self._entry(id, issue):
            issues.put(entry)
            self.tally.indexed += 1
        elif issues.contains(id):
            if self._store.exists():
                self._store.use(lambda collection: collection.delete([id]), write=True)
            issues.remove(id)
            self.tally.dropped += 1
        issues.advance(self._tracker, id, _updated(issue))
        issues.commit()

    def _entry(self, id: str, issue: Issue) -> Recallable | None:
        if issue.pull_request is not None or issue.state != "closed":
            return None
        if issue.state_reason not in (None, "completed"):
            return None
        if not (solved_by := resolution(issue, self._timeline(issue.number))):
            return None
        report = read_text(f"{issue.title or ''}\n\n{issue.body or ''}")
        sure = [f.code for f in explain_report(report).findings[:1] if f.confidence != "possible"]
        return of_issue(
            id,
            title=issue.title or f"#{issue.number}",
            url=issue.html_url,
            error=str(report.error or report.text)[: TEXT_CHARS * 2],
            resolution=solved_by,
            code=sure[0] if sure else "",
        )

    def _timeline(self, number: int) -> list[dict[str, Any]]:
        # Some servers have no timeline endpoint; the comments are its most useful part.
        for part, default in (("timeline", {}), ("comments", {"event": "commented"})):
            try:
                events = self._api.items(f"{self._issues}/{number}/{part}")
                return [default | event for event in itertools.islice(events, _TIMELINE_EVENTS)]
            except GitHubError as error:
                if error.status not in (404, 410):
                    raise
        return []

    def _embed(self, issues: catalogue.Catalogue, model: embedder.Embedder) -> None:
        # A store that was deleted and made anew has another id, and is filled again.
        store = self._store.use(lambda collection: str(collection.id))
        while entries := issues.not_embedded_in(store, PAGE):
            index.put(self._store, entries, model.embed([entry.text for entry in entries]))
            issues.mark_embedded(entries, store)
            issues.commit()


def _updated(issue: Issue) -> str:
    return timestamp(issue.updated_at) if issue.updated_at else ""
