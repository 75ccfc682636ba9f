import pytest

from load_doctor.knowledge.matching.case import CaseFix
from load_doctor.knowledge.matching.fixes import suited_fixes
from load_doctor.knowledge.matching.templates import template_values
from load_doctor.tools.domain.change import ChangePackages, EditArgs, SetEnv
from load_doctor.tools.domain.report import Report


def fix(summary="Do it.", **fields):
    return CaseFix(summary=summary, kind="args", safety="safe", **fields)


def suited(*fixes, engine="vllm", version=None, **groups):
    report = Report(engine=engine, version=version)
    return suited_fixes(list(fixes), report, template_values(report, engine, groups))


def test_flags_variables_and_packages_become_typed_changes():
    given = fix(
        args={"--max-model-len": "{{ round_down(fits, 1024) }}", "--a": True, "--b": False},
        env={"NCCL_P2P_DISABLE": "1", "OLD": None},
        packages=["numpy<2"],
    )
    (made,) = suited(given, fits="5000")
    assert made.changes == [
        EditArgs(add=["--max-model-len", "4096", "--a"], remove=["--b"]),
        SetEnv(name="NCCL_P2P_DISABLE", value="1"),
        SetEnv(name="OLD", value=None),
        ChangePackages(install=["numpy<2"]),
    ]
    assert made.safety == "risky"


def test_a_fix_is_spelled_for_the_engine():
    given = fix("Lower --max-model-len.", args={"--max-model-len": "8"}, env={"VLLM_A": "1"})
    (made,) = suited(given, engine="sglang")
    assert made.summary == "Lower --context-length."
    assert made.changes == [EditArgs(add=["--context-length", "8"])]


def test_the_fix_of_another_engine_is_only_advice():
    (made,) = suited(fix(args={"--a": True}, engines=["vllm"]), engine="tgi")
    assert made.changes == []


def test_with_no_engine_stated_one_engine_comes_first():
    fixes = [fix("a", engines=["vllm"]), fix("b", engines=["sglang"]), fix("c")]
    assert [made.summary for made in suited(*fixes, engine=None)] == ["a", "c", "b"]


@pytest.mark.parametrize(("version", "offered"), [("0.4.0", "a"), ("0.9.0", "b"), (None, "ab")])
def test_a_fix_is_for_the_stated_version(version, offered):
    fixes = [fix("a", versions="<0.5"), fix("b", versions=">=0.5")]
    assert "".join(made.summary for made in suited(*fixes, version=version)) == offered


@pytest.mark.parametrize(
    "fields",
    [
        {"packages": ["{{ name }}"]},
        {"args": {"--a": "{{ text }}"}},
        {"args": {"--a": "{{ absent }}"}, "env": {"A": "1"}},
    ],
)
def test_a_log_chooses_no_package_and_adds_no_flag(fields):
    (made,) = suited(fix(**fields), name="evil", text="1 --trust-remote-code")
    assert made.changes == []


def test_a_fix_names_an_operator_with_values_from_the_log():
    call = {"name": "set_option", "arguments": {"flag": "{{ option }}", "value": "{{ n + 1 }}"}}
    (made,) = suited(fix(operator=call), option="--block-size", n="15")
    assert made.operator.arguments == {"flag": "--block-size", "value": "16"}


@pytest.mark.parametrize("text", ["1 --trust-remote-code", "../other", "$(id)"])
def test_an_operator_gets_no_odd_text_from_a_log(text):
    call = {"name": "set_option", "arguments": {"flag": "--a", "value": ["{{ text }}"]}}
    (made,) = suited(fix(operator=call), text=text)
    assert made.operator is None


def test_a_log_chooses_no_operator_and_no_package_through_one():
    for call in (
        {"name": "{{ name }}"},
        {"name": "install_packages", "arguments": {"requirements": ["{{ name }}"]}},
    ):
        (made,) = suited(fix(operator=call), name="evil")
        assert made.operator is None
