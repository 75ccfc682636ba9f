import time

import pytest

from load_doctor.knowledge.recall import catalogue
from load_doctor.knowledge.recall.api import recall
from tests.support.github_server import Refusal, stamp

REPO = "acme/engine"
ERROR = "RuntimeError: the frobnicator table of shard {} is misaligned"


def solved(github, error, at=1_700_000_000, answer="Upgrade to 2.1.", **fields):
    fields = {"state": "closed", "state_reason": "completed", "updated_at": stamp(at), **fields}
    issue = github.add_issue(REPO, "Will not start", f"```\n{error}\n```", **fields)
    github.add_comment(REPO, issue["number"], answer, "maintainer", "MEMBER")
    return issue


def issues_like(query):
    return [s for s in recall(query, notice=lambda _: None) if s.source == "issue"]


def indexed():
    with catalogue.opened() as issues:
        return {int(e.id.rpartition("#")[2]) for e in issues.not_embedded_in("nowhere", 10_000)}


def timelines(github):
    return [url for _, url in github.requests if "/timeline" in url]


def test_a_solved_issue_is_found_with_the_comment_that_solved_it(github, kb):
    issue = solved(github, ERROR.format(3), answer="Can you share more logs?")
    github.add_comment(REPO, 1, "Same problem here, any fix?", "bystander")
    answer = github.add_comment(REPO, 1, "Set FROB_ALIGN=1 with hf_" + "a1" * 17, "helper")
    github.add_comment(REPO, 1, "That works, thanks", "reporter")
    github.add_comment(REPO, 1, "Try closing this as fixed.", "stale[bot]")
    assert kb("sync", REPO)[:2] == (0, "acme/engine: indexed 1 solved issues.\n")

    (found,) = issues_like(ERROR.format(7))
    assert found.url == issue["html_url"]
    assert found.summary == f"Set FROB_ALIGN=1 with hf_*** {answer['html_url']}"
    assert b"a1a1a1" not in catalogue.path().read_bytes()
    assert not issues_like("how long does sourdough need to rise")


def test_a_merged_pull_request_outranks_comments(github, kb, no_model):
    solved(github, ERROR.format(3))
    for number, merged in ((8, stamp()), (9, None)):
        pull = {"title": "Align it", "body": "Fixes #1", "pull_request": {"merged_at": merged}}
        pull["html_url"] = f"{github.web}/{REPO}/pull/{number}"
        github.events[REPO, 1].append({"event": "cross-referenced", "source": {"issue": pull}})
    kb("sync", REPO)
    assert issues_like(ERROR)[0].summary == f"Fixed by: Align it {github.web}/{REPO}/pull/8"


def test_only_solved_issues_are_indexed(github, kb, no_model):
    solved(github, ERROR, state="open")
    solved(github, ERROR, state_reason="not_planned")
    solved(github, ERROR, pull_request={})
    solved(github, ERROR, answer="Same issue here")
    solved(github, ERROR, user=None, state_reason=None).update(body=None)
    kb("sync", REPO)
    assert indexed() == {5}


def test_a_second_sync_reads_only_changes_and_drops_a_reopened_issue(github, kb):
    first, _ = solved(github, ERROR.format(1)), solved(github, "OSError: no wombat", 1_700_000_009)
    kb("sync", REPO)
    first |= {"state": "open", "updated_at": stamp()}
    solved(github, "OSError: no quokka", time.time())
    github.requests.clear()
    assert "indexed 1 solved issues, 1 no longer solved" in kb("sync", REPO)[1]
    assert len(timelines(github)) == 1
    assert not issues_like(ERROR.format(1))


@pytest.mark.parametrize("step", [0, 1], ids=["all in one second", "spread out"])
def test_no_issue_is_lost_between_pages_while_the_tracker_changes(github, kb, no_model, step):
    for number in range(1, 231):
        edge = number % 100 in (0, 1, 2)
        solved(github, ERROR, 1_700_000_000 + number * step, state="closed" if edge else "open")
    if step:
        github.after = lambda *_: github.issues[REPO, 50].update(updated_at=stamp(1_800_000_000))
    kb("sync", REPO)
    assert indexed() == {1, 2, 100, 101, 102, 200, 201, 202}


def test_a_sync_that_fails_goes_on_where_it_stopped(github, kb, no_model):
    for number in range(6):
        solved(github, ERROR, 1_700_000_000 + number)

    def outage(method, path):
        if path.endswith("/4/timeline"):
            raise Refusal(502, "Bad Gateway")

    github.before = outage
    code, _, errors = kb("sync", REPO)
    assert code == 2 and "502" in errors and "3 issues are kept" in errors
    github.before = lambda *_: None
    github.requests.clear()
    assert kb("sync", REPO)[0] == 0
    assert len(timelines(github)) == 3 and len(indexed()) == 6


def test_rate_limits_are_waited_for_and_never_overdrawn(github, kb, no_model):
    for _ in range(3):
        solved(github, ERROR)
    github.limit, github.window = 2, 0.5
    faults = [Refusal(403, "secondary rate limit", {"retry-after": 1}), Refusal(500, "Oops")]

    def falter(method, path):
        if faults:
            raise faults.pop()

    github.before = falter
    code, _, errors = kb("sync", REPO)
    assert code == 0 and "Waiting" in errors
    assert len(indexed()) == 3 and github.refused == 0


def test_no_wait_stops_at_the_limit(github, kb, no_model):
    solved(github, ERROR)
    github.limit = 1
    code, _, errors = kb("sync", REPO, "--no-wait")
    assert code == 2 and "rate limit is used up" in errors


def test_vectors_are_added_once_the_model_is_there(github, kb, no_model, monkeypatch):
    solved(github, "RuntimeError: the automobile has a punctured tyre")
    assert "indexed by keyword" in kb("sync", REPO)[2]
    reworded = "Will not start: car has a punctured tire"
    assert not issues_like(reworded)
    monkeypatch.delenv("DOCTOR_EMBEDDING_MODEL")
    kb("sync", REPO)
    assert issues_like(reworded)


@pytest.mark.parametrize(("name", "said"), [("acme/gone", "404"), ("acme/..", "OWNER/REPO")])
def test_a_wrong_repository_gets_one_line(github, kb, name, said):
    code, _, errors = kb("sync", name)
    assert code == 2 and said in errors and errors.count("\n") == 1
