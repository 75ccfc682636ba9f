import threading

import httpx
import pytest

from load_doctor.github import attachments
from tests.github.reports import ERROR, REPO, WRAPPER
from tests.support.github_server import GitHub

LOG = "/user-attachments/files/7/engine.log"


@pytest.fixture
def elsewhere():
    """A second loopback server, which plays a host that is not GitHub's."""
    server = GitHub()
    server.files[LOG] = ERROR.format(28).encode()
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def test_an_attached_log_is_read_through_githubs_redirect(github, act):
    github.files = {LOG: "/storage/7", "/storage/7": ERROR.format(28).encode("utf-16")}
    (comment,) = act(github.add_issue(REPO, "It breaks", f"[engine.log]({github.web}{LOG})"))
    assert "28 heads" in comment


def test_no_other_host_is_asked_not_even_after_a_redirect(github, act, elsewhere):
    github.files[LOG] = elsewhere.web + LOG
    body = f"{WRAPPER}\n{elsewhere.web}{LOG}\n{github.web}{LOG}"
    (comment,) = act(github.add_issue(REPO, "It breaks", body))
    assert "not stored on GitHub" in comment and elsewhere.requests == []


@pytest.mark.parametrize(
    ("content", "said"),
    [(None, "(404)"), (b"\x1f\x8b\0", "gzip"), (b"x" * 11 * 2**20, "larger than 10 MB")],
    ids=["gone", "packed", "large"],
)
def test_the_reporter_hears_why_a_log_was_not_read(github, act, content, said):
    github.files[LOG] = content
    (comment,) = act(github.add_issue(REPO, "It breaks", f"{WRAPPER}\n{github.web}{LOG}"))
    assert said in comment


def test_which_addresses_count_as_githubs(monkeypatch):
    monkeypatch.delenv("GITHUB_API_URL", raising=False)
    good = [f"https://github.com{LOG}", "https://github.com/acme/engine/files/8/out.txt"]
    bad = [f"https://github.com.example{LOG}", f"http://github.com{LOG}", f"{good[0]}.zip"]
    assert attachments.attached_logs(" ".join([*good, *bad[:2]])) == good
    assert attachments.attached_logs(bad[2]) == []
    assert attachments.is_githubs(httpx.URL("https://objects.githubusercontent.com/a"))
    assert not attachments.is_githubs(httpx.URL("https://githubusercontent.com.example/a"))
