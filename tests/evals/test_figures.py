import xml.dom.minidom

from load_doctor.evals.figures import Rate, figures_of, paired
from load_doctor.evals.results import Record, Results, store, stored
from load_doctor.render import evals as render


def record(name, outcome, **fields):
    usual = {"suite": "faults", "ran_on": "current", "engine": "vllm", "family": "memory"}
    usual |= {"kind": "repairable", "source": "https://example.org"}
    return Record(id=name, outcome=outcome, **(usual | fields))


def test_the_interval_is_wilsons():
    # Newcombe (1998), table I.
    assert Rate(count=81, total=263).interval == (0.255, 0.366)
    assert Rate(count=0, total=20).interval == (0, 0.161)


def test_a_skipped_case_lowers_the_rate_and_components_count_apart():
    figures = figures_of(
        [
            record("a", "fixed"),
            record("b", "skipped"),
            record("c", "fixed", ran_on="component"),
            record("d", "false-claim", kind="no-repair"),
            record("e", "not-fixed", kind="healthy", harmed=True),
        ]
    )
    rates = (figures.relaunched, figures.components, figures.refused, figures.harmed_controls)
    assert list(map(str, rates)) == ["1 of 2", "1 of 1", "0 of 1", "1 of 1"]
    assert (figures.false_claims, figures.skipped) == (1, 1)


def test_two_models_are_paired_by_case_and_mixed_files_by_method_too():
    one, other = record("a", "fixed", model="x"), record("a", "not-fixed", model="y")
    assert paired([one], [other]) == [(one, other)]
    assert paired([one, other], [other]) == [(other, other)]


def test_cases_of_one_name_in_two_suites_stay_apart(tmp_path):
    both = [record("a", "fixed", suite="blind-1"), record("a", "not-fixed")]
    for each in both:
        store(tmp_path / "results.json", each)
    assert stored(tmp_path / "results.json").cases == both
    assert paired(both, both) == [(each, each) for each in both]


def test_an_engines_words_stay_text_in_the_report_and_the_chart():
    results = Results(cases=[record("a", "false-claim", model="<m>", detail="x | <b>\ny")])
    assert "| x \\| &lt;b&gt; y |" in render.report(results, "chart.svg")
    texts = xml.dom.minidom.parseString(render.chart(results)).getElementsByTagName("text")
    assert {"faults: doctor with <m>", "0 of 1"} <= {text.firstChild.data for text in texts}
