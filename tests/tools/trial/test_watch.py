from types import SimpleNamespace

import pytest

from load_doctor.tools.engines.vllm import ENGINE
from load_doctor.tools.trial import watch
from load_doctor.tools.trial.watch import Watch


def process(command, written=0):
    return SimpleNamespace(
        cmdline=command.split,
        memory_info=lambda: SimpleNamespace(rss=0),
        io_counters=lambda: SimpleNamespace(read_chars=0, write_chars=written),
    )


@pytest.fixture
def progresses(monkeypatch):
    """Whether the second of two observations counts as progress."""
    clock = SimpleNamespace(now=0)
    monkeypatch.setattr(watch, "time", SimpleNamespace(monotonic=lambda: clock.now))

    def observe(*observations):
        watching = Watch(ENGINE)
        for lines, family in observations:
            clock.now += 10
            for line in lines:
                watching.read(line)
            watching.measure(family)
        return watching.idle_seconds == 0

    return observe


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("retrying (request 9f3ac1d07b)", "retrying (request 0badc0ffee)", False),
        ("waiting, try 1", "waiting, try 2", False),
        ("Loading shards: 10%", "Loading shards: 20%", True),
        ("Loading q_proj", "Loading k_proj", True),
    ],
)
def test_a_line_must_say_something_new(progresses, first, second, expected):
    assert progresses(([first], []), ([second], [])) == expected


@pytest.mark.parametrize(
    ("later", "expected"),
    [(["sleep 1"], False), (["sleep 1", "sleep 1"], True), (["nvcc attention.cu"], True)],
)
def test_a_process_must_be_of_a_new_kind_or_one_more(progresses, later, expected):
    assert progresses(([], [process("sleep 1")]), ([], [*map(process, later)])) == expected


def test_writing_counts_unless_it_is_the_log(progresses, monkeypatch):
    monkeypatch.setattr(watch, "NOTICEABLE_BYTES", 1000)
    line = "x" * 100
    start, wrote = ([line], [process("vllm")]), [process("vllm", written=2000)]
    assert progresses(start, ([], wrote))
    assert not progresses(start, ([line] * 19, wrote))
