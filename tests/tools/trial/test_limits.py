import itertools
import random
import string
from types import SimpleNamespace

import httpx
import pytest

from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.engines.vllm import ENGINE
from load_doctor.tools.trial import log_file, replies, watch
from load_doctor.tools.trial.request import read_request
from tests.tools.trial.test_watch import process

TIMEOUT = 600


@pytest.fixture
def hours_waited(monkeypatch):
    clock = SimpleNamespace(now=0)
    monkeypatch.setattr(watch, "time", SimpleNamespace(monotonic=lambda: clock.now))

    def wait(line=lambda: "", bytes_per_second=0):
        watching = watch.Watch(ENGINE)
        while not watching.overdue(TIMEOUT) and clock.now < 100 * 3600:
            clock.now += 60
            watching.read(line())
            watching.measure([process("vllm", written=bytes_per_second * clock.now)])
        return clock.now / 3600

    return wait


@pytest.mark.parametrize("alphabet", [string.ascii_letters, string.ascii_letters + string.digits])
def test_a_warning_with_new_ids_is_not_waited_for(hours_waited, alphabet):
    choices = random.Random(0).choices
    assert hours_waited(lambda: f"retrying {''.join(choices(alphabet, k=12))}") < 1.1


def test_700_gb_may_load_at_10_mb_a_second_but_not_for_ever(hours_waited):
    assert 700e9 / 10e6 / 3600 < hours_waited(bytes_per_second=10e6) < 25


def test_a_long_log_keeps_its_start_and_its_end(tmp_path, monkeypatch):
    monkeypatch.setattr(log_file, "LIMIT", 400)
    monkeypatch.setattr(log_file, "KEPT", 100)
    with (tmp_path / "log").open("wb") as file:
        log = log_file.LogFile(file)
        for number in range(1000):
            log.write(f"line {number}\n")
            assert (tmp_path / "log").stat().st_size <= 400
    text = (tmp_path / "log").read_bytes()
    assert text.startswith(b"line 0\nline 1\n") and text.endswith(b"line 998\nline 999\n")
    assert text.count(log_file.GAP) == 1


def test_an_endless_reply_is_cut_off(monkeypatch):
    monkeypatch.setattr(replies, "LIMIT", 1000)
    endless = httpx.MockTransport(lambda _: httpx.Response(200, content=itertools.repeat(b" ")))
    client = httpx.Client(transport=endless, event_hooks={"response": [replies.limit_size]})
    with pytest.raises(httpx.ReadError, match="larger than"):
        client.get("http://127.0.0.1/")


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ("[" * 300 + "]" * 300, "nested more than"),
        ('{"a":' * 300 + "1" + "}" * 300, "nested more than"),
        ("9" * 30, "64 bits"),
        ("NaN", "not JSON"),
        ('"\\ud800"', "not JSON"),
    ],
    ids=["lists", "objects", "integer", "nan", "surrogate"],
)
def test_a_request_that_cannot_be_stored_or_sent_is_refused(tmp_path, value, cause):
    (tmp_path / "request.json").write_text(f'{{"prompt": "Hello", "extra": {value}}}')
    with pytest.raises(DoctorError, match=cause):
        read_request(tmp_path / "request.json")
