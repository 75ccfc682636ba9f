"""Every shipped case, against the schema and against all the other cases."""

import re
from collections import Counter
from importlib import import_module

import pytest

from load_doctor.knowledge.matching.explain import explain_report
from load_doctor.knowledge.matching.library import SHIPPED, load_cases, load_entries, read_case
from load_doctor.knowledge.matching.signatures import match_cases
from load_doctor.knowledge.matching.templates import holds, render_whole, template_values
from load_doctor.tools.domain.report import Report
from load_doctor.tools.logs.read import read_text

PATHS = sorted(SHIPPED.glob("*/*.yaml"))
each_case = pytest.mark.parametrize("path", PATHS, ids=lambda p: f"{p.parent.name}/{p.stem}")
parser = import_module("re._parser")


def certain_groups(pattern):
    """The named groups that take part in every match, each with a value that it could hold."""
    parsed = parser.parse(pattern)
    names = {number: name for name, number in parsed.state.groupdict.items()}

    def walk(sequence):
        for op, argument in sequence:
            if op is parser.SUBPATTERN:
                yield argument[0]
                yield from walk(argument[-1])

    return {
        names[number]: "8" if re.search(rf"<{names[number]}>(-\?)?\[?\\d", pattern) else "name"
        for number in walk(parsed)
        if number in names
    }


def test_codes_are_unique_and_kebab_case():
    codes = Counter(path.stem for path in PATHS)
    assert [code for code, count in codes.items() if count > 1] == []
    assert [code for code in codes if not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", code)] == []


@each_case
def test_the_example_comes_first_for_its_own_case(path):
    case = read_case(path)
    assert case.family == path.parent.name
    assert all(source.startswith("https://") for source in case.sources)
    findings = explain_report(read_text(case.example)).findings
    assert [finding.code for finding in findings][:1] == [path.stem]
    assert findings[0].fixes


@each_case
def test_the_texts_render_with_and_without_the_optional_groups(path):
    case = load_cases()[path.stem]
    report = read_text(case.example)
    entries = [entry for entry in load_entries() if entry.code == path.stem]
    (match,) = match_cases(report, entries)
    trials = [template_values(report, report.engine, match.groups)]
    for signature in case.signatures:
        groups = {}
        for pattern in [*case.context, signature]:
            groups |= {k: match.groups.get(k, v) for k, v in certain_groups(pattern).items()}
        trials.append(template_values(Report(), None, groups))
    for values in trials:
        texts = [case.cause, *(fix.summary for fix in case.fixes if holds(fix.when, values))]
        assert len(texts) > 1, "no fix is left"
        assert [text for text in texts if not render_whole(text, values)] == [], values
