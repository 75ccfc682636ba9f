import pytest

from load_doctor.knowledge.matching import library
from load_doctor.knowledge.matching.literals import needed_literals
from load_doctor.tools.domain.errors import DoctorError

CASE = """\
title: A share is not mounted
family: access
affected: any
signatures: ['share \\w+ is absent']
cause: It is absent.
fixes: [{summary: Mount it., kind: other, safety: manual}]
sources: [https://example.com]
example: share models is absent
"""


@pytest.fixture
def shipped(tmp_path, monkeypatch):
    path = tmp_path / "cases" / "access" / "share.yaml"
    path.parent.mkdir(parents=True)
    path.write_text(CASE)
    monkeypatch.setattr(library, "SHIPPED", tmp_path / "cases")
    monkeypatch.setattr(library.home, "cache", lambda: tmp_path / "cache")
    monkeypatch.setattr(library, "_shipped", library._shipped.__wrapped__)
    return path


def test_a_case_is_parsed_again_only_when_its_file_changes(shipped, monkeypatch):
    first = library.load_cases()
    with monkeypatch.context() as patch:
        patch.setattr(library, "_parsed", None)
        assert library.load_cases() == first
    shipped.write_text(CASE.replace("It is", "The share is"))
    assert library.load_cases()["share"].cause == "The share is absent."


def test_a_damaged_cache_and_a_bad_case_cost_no_other_case(shipped, tmp_path, caplog):
    library.load_cases()
    next((tmp_path / "cache").iterdir()).write_text("[{")
    shipped.with_name("bad.yaml").write_text("title: [")
    assert list(library.load_cases()) == ["share"]
    assert "bad.yaml" in caplog.text


@pytest.mark.parametrize(
    ("old", "new", "field"),
    [("access", "gpu", "family"), ("\\w+", "(", "signatures"), ("It is", "It {{ is", "cause")],
)
def test_an_invalid_case_names_its_field(shipped, old, new, field):
    shipped.write_text(CASE.replace(old, new))
    with pytest.raises(DoctorError, match=f"share.yaml: {field}: "):
        library.read_case(shipped)


@pytest.mark.parametrize(
    ("pattern", "literals"),
    [
        (r"No \w+ Found", [" found"]),
        (r"a(?:first|second)", ["first", "second"]),
        ("(?:abc)?", [""]),
    ],
)
def test_literals_are_only_what_every_match_holds(pattern, literals):
    assert needed_literals(pattern) == literals
