import subprocess
import sys
from pathlib import Path

import pytest

from load_doctor.knowledge.recall import index, vectors
from load_doctor.knowledge.recall.api import learn, recall
from load_doctor.knowledge.recall.repairs import Repair
from load_doctor.knowledge.recall.team import TEMPLATE
from load_doctor.tools.domain.findings import Fix
from tests.support.loopback import free_port, running

ERROR = "RuntimeError: the frobnicator table of shard 3 is misaligned"
WRITER = """
import sys
import numpy as np
from load_doctor.knowledge.recall import entry, index, vectors

axis = int(sys.argv[1])
for turn in range(10):
    name = str(axis + turn)
    made = entry.of_issue(name, title=name, url="", error="", resolution="", code="")
    index.put(vectors.chosen(), [made], [np.eye(384)[axis + turn]])
"""


def solve(github):
    issue = github.add_issue("acme/engine", "Will not start", ERROR, state="closed")
    github.add_comment("acme/engine", 1, "Upgrade to 2.1.", "maintainer", "MEMBER")
    return issue


@pytest.fixture
def chroma_server(tmp_path, monkeypatch):
    port = free_port()
    command = [Path(sys.executable).with_name("chroma"), "run", "--path", tmp_path / "served"]
    with running([*command, "--host", "127.0.0.1", "--port", port], port) as process:
        monkeypatch.setenv("DOCTOR_CHROMA_URL", f"http://127.0.0.1:{port}")
        yield process


def test_a_team_shares_issues_cases_and_repairs_through_a_real_server(
    chroma_server, github, kb, tmp_path, monkeypatch
):
    issue = solve(github)
    assert kb("sync", "acme/engine")[0] == 0
    (file := tmp_path / "share.yaml").write_text(TEMPLATE)
    assert "shared it with the team" in kb("add", file)[1]
    fix = Fix(kind="env", safety="safe", summary="Feed the wombat.")
    hungry = "OSError: the wombat daemon is hungry"
    about = {"cause": "It starves.", "code": "wombat", "family": "access", "run": "r-1"}
    learn(Repair(error=hungry, fixes=[fix], **about), pytest.fail)

    monkeypatch.setenv("DOCTOR_HOME", str(tmp_path / "colleague"))
    assert recall(ERROR, notice=pytest.fail)[0].url == issue["html_url"]
    assert recall(hungry, notice=pytest.fail)[0].summary == "Feed the wombat."
    assert "share" in recall("model share /a is not mounted", notice=pytest.fail)[0].title

    with monkeypatch.context() as patch:
        patch.setenv("DOCTOR_EMBEDDING_MODEL", str(tmp_path / "absent"))
        assert recall(ERROR, notice=lambda _: None)[0].url == issue["html_url"]

    chroma_server.kill()
    chroma_server.wait()
    notices = []
    assert recall("nvcc fatal", codes=["nvcc-too-old-for-gpu"], notice=notices.append)
    assert len(notices) == 1 and "Chroma server" in notices[0]


def test_two_doctors_write_at_once_while_a_third_has_the_store_open():
    import numpy as np

    store = vectors.chosen()
    assert store.use(lambda collection: collection.count()) == 0
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, axis]) for axis in ("0", "10")]
    assert [writer.wait() for writer in writers] == [0, 0]
    for axis in range(20):
        entry, cosine = index.nearest(store, np.eye(384)[axis], [])[0]
        assert (entry.id, cosine) == (str(axis), pytest.approx(1))


def test_a_damaged_store_costs_one_notice_and_keywords_still_find_the_issue(
    github, kb, doctor_home, monkeypatch
):
    issue = solve(github)
    with monkeypatch.context() as patch:
        patch.setenv("DOCTOR_EMBEDDING_MODEL", str(doctor_home / "absent"))
        kb("sync", "acme/engine")
    (doctor_home / "kb" / "chroma").mkdir()
    (doctor_home / "kb" / "chroma" / "chroma.sqlite3").write_bytes(b"no database" * 1000)
    notices = []
    assert recall(ERROR, notice=notices.append)[0].url == issue["html_url"]
    assert len(notices) == 1 and "delete it" in notices[0]
