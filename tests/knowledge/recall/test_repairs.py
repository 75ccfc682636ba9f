import pytest

from load_doctor.knowledge.recall.api import learn, recall, remembered
from load_doctor.knowledge.recall.repairs import Repair
from load_doctor.tools.domain.change import EditArgs, EditJson, FetchFile, SetEnv
from load_doctor.tools.domain.findings import Fix

ERROR = "OSError: {when} worker pid={pid} cannot map {folder}/weights.bin: 14 of 16 pages at {at}"
FIRST = ERROR.format(when="2026-01-02T03:04:05Z", pid=11, folder="/srv/a", at="0x7f00aa001000")
AGAIN = ERROR.format(when="2026-11-12 13:14:15,678", pid=90210, folder="./b/c", at="0x7fffe0")


def teach(change, notice=pytest.fail, **more):
    fix = Fix(kind="args", safety="safe", summary="Do this.", changes=[change])
    arguments = {"cause": "Pages are short.", "code": "pages", "family": "memory", "run": "r-1"}
    learn(Repair(error=FIRST, fixes=[fix], **arguments | more), notice)


def test_a_repair_comes_back_for_the_same_error_in_another_run(no_model):
    change = EditArgs(add=["--enforce-eager"])
    teach(change)
    teach(change, run="r-2")
    (finding,) = remembered(AGAIN)
    assert (finding.confidence, finding.fixes[0].changes) == ("likely", [change])
    first = recall(AGAIN, notice=lambda _: None)[0]
    assert first.source == "repair" and "r-2" in first.title


@pytest.mark.parametrize(
    "other", [FIRST.replace("14 of", "9 of"), FIRST.replace("weights.bin", "config.json"), ""]
)
def test_other_numbers_or_another_file_are_another_error(other):
    teach(EditArgs(add=["--enforce-eager"]))
    assert remembered(other) == []


@pytest.mark.parametrize(
    ("change", "model", "replayed"),
    [
        (FetchFile(file="w.bin", repo="acme/a"), "/srv/a", True),
        (FetchFile(file="w.bin", repo="acme/a"), None, False),
        (EditJson(file="config.json", set={"heads": 9}), "/srv/b", False),
        (SetEnv(name="NCCL_P2P_DISABLE", value="1"), "/srv/b", True),
    ],
)
def test_one_checkpoints_changes_are_not_replayed_on_another(change, model, replayed):
    teach(change, model="/srv/a")
    assert remembered(AGAIN, model=model)[0].fixes[0].changes == ([change] if replayed else [])


@pytest.mark.parametrize(
    "change",
    [SetEnv(name="HF_TOKEN", value="s3cr3t-value"), EditArgs(add=["--api-key", "s3cr3t-value"])],
)
def test_a_secret_is_not_stored(doctor_home, change):
    teach(change)
    (stored,) = doctor_home.glob("repairs/*/*.json")
    assert "s3cr3t" not in stored.read_text()


def test_a_damaged_file_or_an_unwritable_home_does_not_raise(doctor_home, monkeypatch):
    teach(EditArgs())
    (stored,) = doctor_home.glob("repairs/*/*.json")
    stored.write_text("{")
    assert remembered(FIRST) == []
    monkeypatch.setenv("DOCTOR_HOME", str(stored))
    notices = []
    teach(EditArgs(), notice=notices.append)
    assert len(notices) == 1
