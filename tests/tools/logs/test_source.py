import gzip
import io
import random
import tracemalloc

import pytest

from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.logs import excerpt, source
from load_doctor.tools.logs.read import read_file
from tests.tools.logs.failures import HEADS
from tests.tools.logs.shapes import PEER


@pytest.fixture
def log(tmp_path):
    return tmp_path / "engine.log"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_encodings_and_line_ends_give_the_same_report(log, encoding, newline):
    log.write_text(f"Größe des Modells geändert\n{HEADS}", encoding=encoding, newline=newline)
    report = read_file(str(log))
    assert str(report.error) == HEADS.splitlines()[-1]
    assert len(report.error.frames) == 3


@pytest.mark.parametrize(
    ("word", "encoding"),
    [
        ("Getötet", "cp1252"),
        ("Processus arrêté", "latin-1"),
        ("Убито", "cp1251"),
        ("已杀死", "gbk"),
        ("強制終了", "cp932"),
    ],
)
def test_killed_is_read_in_a_legacy_code_page(log, word, encoding):
    log.write_text(f"INFO 03-04 10:00:07 a.py:1] Loading weights\n{word}\n", encoding=encoding)
    assert str(read_file(str(log)).error) == "Killed"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "is empty"),
        (b" \r\n\n", "is empty"),
        (bytes(500), "is binary"),
        (random.Random(1).randbytes(5000), "is binary"),
        (gzip.compress(b"log"), "gzip archive"),
    ],
    ids=["empty", "blank", "zeros", "noise", "gzip"],
)
def test_what_is_no_log_is_refused(log, data, message):
    log.write_bytes(data)
    with pytest.raises(DoctorError, match=message):
        read_file(str(log))


def test_an_unreadable_path_is_named(log):
    for path in (log, log.parent):
        with pytest.raises(DoctorError, match=f"cannot read {path}"):
            read_file(str(path))


def test_the_size_limit_holds_for_files_and_pipes(log, monkeypatch):
    with log.open("wb") as sparse:
        sparse.truncate(source.MAX_BYTES + 1)
    with pytest.raises(DoctorError, match="larger than 256 MB"):
        read_file(str(log))
    monkeypatch.setattr(source, "MAX_BYTES", 2**20)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"line\n" * 2**19)))
    with pytest.raises(DoctorError, match="standard input is larger"):
        read_file("-")


@pytest.mark.parametrize(
    "filler",
    ["0123456789 ", PEER, "INFO 03-04 10:00:07 a.py:1] read a part of the weights\n"],
    ids=["one-line", "tracebacks", "routine"],
)
def test_an_error_in_the_middle_of_a_long_log_is_found(log, filler):
    half = filler * (2**20 // len(filler))
    log.write_text(f"{half}\n{HEADS}{half}")
    report = read_file(str(log))
    assert str(report.error).startswith(HEADS.splitlines()[-1])
    assert len(report.error.frames) == 3
    assert len(report.text) < excerpt.HEAD + excerpt.MIDDLE + excerpt.TAIL


def test_memory_does_not_grow_with_the_log():
    tracemalloc.start()
    excerpt.excerpt("x " * 2**19 for _ in range(30))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10 * 2**20
