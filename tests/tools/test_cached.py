"""The disk cache of derived answers, and what a check keeps in it."""

import json
import os

import pytest

from load_doctor.tools import cached as module
from load_doctor.tools import home
from load_doctor.tools.cached import cached
from load_doctor.tools.checkpoint.checkpoint import Checkpoint
from load_doctor.tools.checkpoint.hub import Hub
from load_doctor.tools.checkpoint.source import Source, list_folder
from load_doctor.tools.tokenizer.round_trip import SAMPLE
from load_doctor.tools.tokenizer.stored import FILE, Tokenizer
from tests.support.launches import installed
from tests.support.services import chatml, write_tokenizer


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(home, "cache", lambda: tmp_path / "cache")


def test_an_answer_is_kept_under_its_own_key():
    assert cached("words", 1, str, lambda: "one") == "one"
    assert cached("words", 1, str, lambda: "again") == "one"
    assert cached("words", 2, str, lambda: "two") == "two"


def test_a_failure_is_worked_out_again():
    assert cached("words", 1, str, lambda: "", bool) == ""
    assert cached("words", 1, str, lambda: "one", bool) == "one"


@pytest.mark.parametrize("damage", [b"", b'"cut', b"[1]", b"\xff"])
def test_a_damaged_entry_is_replaced(damage):
    cached("words", 1, str, lambda: "one")
    (entry,) = (home.cache() / "words").iterdir()
    entry.write_bytes(damage)
    assert cached("words", 1, str, lambda: "new") == "new"
    assert cached("words", 1, str, lambda: "again") == "new"


def test_what_cannot_be_stored_is_still_answered():
    assert cached("words", 1, str, lambda: "\ud800") == "\ud800"
    (home.cache() / "blocked").parent.mkdir(exist_ok=True)
    (home.cache() / "blocked").touch()
    assert cached("blocked", 1, str, lambda: "one") == "one"


def test_a_kind_does_not_grow_without_end(monkeypatch):
    monkeypatch.setattr(module, "KEPT", 3)
    for number in range(6):
        cached("words", number, str, lambda: "any")
    assert len(list((home.cache() / "words").iterdir())) == 3


def tokenizer_in(folder):
    files = list_folder(folder)
    return Tokenizer(Checkpoint(Source(str(folder), Hub.of({}), root=folder, files=files), files))


def test_a_known_tokenizer_is_not_parsed_again(tmp_path):
    write_tokenizer(tmp_path, chatml())
    first, second = tokenizer_in(tmp_path), tokenizer_in(tmp_path)
    assert (first.has_vocabulary, first.returned) == (True, SAMPLE)
    assert (second.outline, second.added, second.returned) == (first.outline, first.added, SAMPLE)
    assert "pipeline" in vars(first)
    assert "pipeline" not in vars(second)


def test_a_tokenizer_that_changed_is_read_again_whatever_its_size_and_time(tmp_path):
    write_tokenizer(tmp_path, chatml())
    path = tmp_path / FILE
    sound, before = path.read_text(), path.stat()
    assert tokenizer_in(tmp_path).returned == SAMPLE

    def replaced_by(text):
        path.write_text(text.ljust(len(sound)))
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
        return tokenizer_in(tmp_path)

    assert not replaced_by(sound[:-20]).outline.parses
    assert replaced_by(json.dumps(json.loads(sound) | {"decoder": None})).returned != SAMPLE


def test_pins_follow_what_is_installed(tmp_path):
    environment = installed(tmp_path, {"vllm-1.0": ["torch==2.1"], "torch-2.0": []})
    assert environment.unmet("vllm") == environment.unmet("vllm") == [("torch", "==2.1")]
    (tmp_path / "torch-2.0.dist-info").rename(tmp_path / "torch-2.1.dist-info")
    assert installed(tmp_path, {}).unmet("vllm") == []
