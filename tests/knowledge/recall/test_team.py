import pytest

from load_doctor.knowledge.matching.explain import explain_report
from load_doctor.knowledge.recall.team import TEMPLATE
from load_doctor.tools.logs.read import read_text

LOG = "OSError: model share /mnt/llm is not mounted"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_template_becomes_a_case_that_explains_and_is_found(kb, tmp_path, encoding):
    file = tmp_path / "Share Unmounted.yaml"
    file.write_text(kb("add", "--template")[1], encoding, newline="\r\n")
    assert kb("add", file)[:2] == (0, "Added share-unmounted.\n")
    finding = explain_report(read_text(LOG)).findings[0]
    assert (finding.code, finding.fixes[0].command) == ("share-unmounted", "sudo mount /mnt/llm")
    assert "The model share is not mounted" in kb("search", LOG)[1]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("family: access", "family: weather", "family"),
        ("(?P<share>", "((?P<share>", "signatures"),
        ("/srv/models is not", "/srv/models is", "own example"),
        ("title: ", "title: [", "not valid YAML"),
    ],
)
def test_a_wrong_case_is_refused_and_nothing_is_stored(kb, tmp_path, doctor_home, old, new, said):
    (file := tmp_path / "share.yaml").write_text(TEMPLATE.replace(old, new))
    code, _, errors = kb("add", file)
    assert code == 2 and said in errors and errors.count("\n") == 1
    assert not list(doctor_home.glob("cases/*"))


def test_a_case_is_replaced_only_on_request_and_holds_no_token(kb, tmp_path, doctor_home):
    (file := tmp_path / "share.yaml").write_text(TEMPLATE)
    kb("add", file)
    file.write_text(TEMPLATE.replace("sudo mount", f"HF_TOKEN=hf_{'b2' * 17} remount"))
    assert "--replace" in kb("add", file)[2]
    assert kb("add", file, "--replace")[0] == 0
    stored = (doctor_home / "cases" / "share.yaml").read_text()
    assert "remount" in stored and "b2b2" not in stored
