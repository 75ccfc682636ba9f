import json

import pytest

from load_doctor.github.thread import MARKER
from tests.github.reports import ERROR, HEADS, REPO, SLOW, UNKNOWN, WRAPPER
from tests.support.github_server import USER_TOKEN, Refusal, stamp


def writes(github):
    return [method for method, _ in github.requests if method != "GET"]


def test_one_comment_follows_the_issue_as_it_is_edited(github, act):
    issue = github.add_issue(REPO, "It breaks", HEADS)
    assert act(issue) == act(issue) and writes(github) == ["POST"]
    stale = dict(issue)
    issue["body"] = ERROR.format(12)
    (comment,) = act(stale, "edited")
    assert "12 heads" in comment
    issue["body"] = SLOW
    (comment,) = act(issue, "edited")
    assert "no longer applies" in comment and writes(github) == ["POST", "PATCH", "PATCH"]


def test_it_asks_once_and_answers_in_place_when_the_reporter_sends_the_log(github, act):
    github.settings[REPO] = "labels: {explained: diagnosed, needs_log: needs-log}"
    issue = github.add_issue(REPO, "It breaks", WRAPPER)
    (asked,) = act(issue)
    assert issue["labels"] == [{"name": "needs-log"}]
    quoting = "\n".join(f"> {line}" for line in asked.splitlines()) + "\nWhich error?"
    for body, login in ((ERROR.format(12), "bystander"), (quoting, "reporter")):
        assert act(issue, "created", github.add_comment(REPO, 1, body, login)) == [asked]
    (answer,) = act(issue, "created", github.add_comment(REPO, 1, HEADS, "reporter"))
    assert "28 heads" in answer and issue["labels"] == [{"name": "diagnosed"}]


def test_only_a_maintainer_can_call_it_and_then_it_gives_its_guess(github, act):
    issue = github.add_issue(REPO, "It breaks", UNKNOWN, state="closed")
    assert act(issue, "created", github.add_comment(REPO, 1, "/doctor", "reporter")) == []
    (comment,) = act(issue, "created", github.add_comment(REPO, 1, "/doctor", "ada", "MEMBER"))
    assert "this is a guess" in comment
    assert act(issue, "edited") == [comment]


@pytest.mark.parametrize("role", ["triage", "write", "maintain", "admin"])
def test_a_private_member_is_known_by_their_permission(github, act, role):
    github.roles["ada"] = role
    issue = github.add_issue(REPO, "It breaks", UNKNOWN, state="closed")
    (comment,) = act(issue, "created", github.add_comment(REPO, 1, "/doctor", "ada", "CONTRIBUTOR"))
    assert act(issue, "edited") == [comment]


@pytest.mark.parametrize("status", [200, 403, 404])
def test_a_bystander_cannot_make_it_answer(github, act, status):
    def refuse(_, path):
        if path.endswith("/permission") and status != 200:
            raise Refusal(status, "No")

    github.before = refuse
    issue = github.add_issue(REPO, "It breaks", HEADS)
    assert act(issue, "created", github.add_comment(REPO, 1, "/doctor", "bystander")) == []


def test_its_comment_is_found_on_a_later_page_and_a_copied_marker_is_not_its_own(github, act):
    issue = github.add_issue(REPO, "It breaks", HEADS)
    copies = [github.add_comment(REPO, 1, f"{MARKER} me too", "bystander") for _ in range(120)]
    assert len(act(issue)) == len(act(issue, "edited")) == 1
    assert writes(github) == ["POST"] and github.comments[REPO, 1][:120] == copies


def test_with_a_persons_token_it_knows_its_own_comment(github, act, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", USER_TOKEN)
    issue = github.add_issue(REPO, "It breaks", HEADS, login="maintainer")
    act(issue)
    act(issue, "created", github.comments[REPO, 1][0])
    act(issue, "edited")
    assert writes(github) == ["POST"]


def test_a_post_that_took_effect_but_answered_502_is_not_repeated(github, act):
    def lose_the_answer(method, _):
        if method == "POST":
            raise Refusal(502, "Bad Gateway")

    github.after = lose_the_answer
    assert len(act(github.add_issue(REPO, "It breaks", HEADS))) == 1
    assert writes(github) == ["POST"]


def test_of_two_runs_that_post_at_once_one_comment_is_left(github, act):
    def other_run(method, _):
        if method == "POST":
            github.add_comment(REPO, 1, f"{MARKER} first", "github-actions[bot]")

    github.before = other_run
    assert act(github.add_issue(REPO, "It breaks", HEADS)) == [f"{MARKER} first"]


def test_new_comments_are_capped_by_the_hour_and_edits_are_not(github, act):
    github.settings[REPO] = "comments_per_hour: 2"
    issues = [github.add_issue(REPO, "It breaks", HEADS) for _ in range(3)]
    assert [len(act(issue)) for issue in issues] == [1, 1, 0]
    issues[0]["body"] = ERROR.format(12)
    assert "12 heads" in act(issues[0], "edited")[0]
    github.comments[REPO, 1][0]["created_at"] = stamp(0)
    assert len(act(issues[2], "edited")) == 1


def test_it_links_this_repositorys_solved_duplicate(github, act, doctor):
    solved = github.add_issue(REPO, "Odd heads @ada", ERROR.format(14), state="closed")
    github.add_comment(REPO, 1, "Use two GPUs.", "ada", "MEMBER")
    doctor("kb", "sync", REPO)
    (comment,) = act(github.add_issue(REPO, "It breaks", HEADS))
    assert f"[Odd heads `@ada`]({solved['html_url']})" in comment


@pytest.mark.parametrize(("text", "said"), [("confidense: likely", "confidense"), ("a: [", "YAML")])
def test_wrong_settings_stop_it(github, doctor, tmp_path, text, said):
    github.settings[REPO] = text
    event = {"issue": github.add_issue(REPO, "", HEADS), "repository": {"full_name": REPO}}
    (file := tmp_path / "event.json").write_text(json.dumps(event))
    code, _, errors = doctor("bot", "run", "--event", file)
    assert code == 2 and said in errors and not writes(github)


def test_replay_shows_recent_issues_and_posts_nothing(github, doctor):
    github.add_issue(REPO, "Old", HEADS)
    github.add_issue(REPO, "Heads \x1b[31m", HEADS, state="closed")
    github.add_issue(REPO, "A change", HEADS, pull_request={})
    github.add_issue(REPO, "Slow", SLOW)
    code, output, _ = doctor("bot", "replay", REPO, "--limit", 2)
    assert code == 0 and "28 heads" in output and "#4 Slow\nsilent" in output
    assert output.endswith("on 1 of 2 issues.\n") and "\x1b" not in output
    assert not writes(github)
