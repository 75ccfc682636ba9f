"""The estimate against real launches on H100s. benchmarks/data/h100-launches.json credits them."""

import pytest

from benchmarks import memory as benchmark
from load_doctor.knowledge.sizing.overheads import fitted


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    return benchmark.read_runs(tmp_path_factory.mktemp("models"))


def test_the_stored_constants_are_the_fitted_ones(runs):
    assert benchmark.fit(runs).model_dump() == pytest.approx(fitted().model_dump(), rel=1e-3)


def test_the_error_on_a_family_that_was_left_out_of_the_fit(runs):
    started = [each for each in benchmark.held_out(runs) if each[0].started]
    assert {verdict for _, _, verdict in started} == {"ok"}
    for name, mean_limit in (("weights_gib", 1), ("kv_tokens", 3)):
        mean, worst = benchmark.errors([(run, figures) for run, figures, _ in started], name)
        assert mean <= mean_limit and worst <= 10


def test_exactly_the_launches_that_failed_are_refused(runs):
    verdicts = [benchmark.judge(run, fitted())[1] for run in runs]
    assert verdicts == ["ok" if run.started else "will-fail" for run in runs]
