import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from load_doctor.tools.logs.read import read_text
from load_doctor.tools.secrets import printable
from tests.tools.logs.failures import FAILURES, HEADS
from tests.tools.logs.shapes import DECOYS, PEER, SHAPES, WRAPPER

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=120)
PREFIXES = ["compose", "ray", "journald", "kubernetes", "slurm", "ansi", "lost-ansi", "quoted"]
SURROUNDINGS = ["decoys", "other-rank-first", "wrapped-by-engine"]
CARRIERS = ["crlf", "cr", "json-string", "docker-json", "html", "issue"]
PIECES = [*(HEADS + DECOYS + PEER).split(" "), "\x1b[", "\\n", "{", '"', "\r", "\n", "\ud800", "\0"]


def root_of(text):
    return " ".join(str(read_text(text).error).split())


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("name", FAILURES)
def test_every_shape_gives_the_same_root_error(name, shape):
    log = FAILURES[name]
    assert root_of(SHAPES[shape](log)).startswith(log.splitlines()[-1])


@seeded
@given(
    st.sampled_from(list(FAILURES.values())),
    st.lists(st.sampled_from(SURROUNDINGS), max_size=3, unique=True),
    st.lists(st.sampled_from(PREFIXES), max_size=3, unique=True),
    st.lists(st.sampled_from(CARRIERS), max_size=1),
)
def test_stacked_shapes_give_the_same_error_and_frames(log, around, prefixes, carrier):
    shaped = log
    for shape in [*around, *prefixes, *carrier]:
        shaped = SHAPES[shape](shaped)
    clean, read = read_text(log).error, read_text(shaped).error
    assert str(read).startswith(str(clean))
    assert read.frames == clean.frames


@seeded
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=8), max_size=60).map(" ".join))
def test_any_text_gives_a_report_that_is_safe_to_print(text):
    secret = "hf_" + "a1B2" * 9
    report = read_text(f"{text}\nexport HF_TOKEN={secret}\n{text}")
    assert secret not in report.model_dump_json()
    assert printable(report.text) == report.text


@pytest.mark.parametrize(
    ("log", "root"),
    [
        (
            "KeyError: 'acme'\n\nDuring handling of the above exception, another exception"
            " occurred:\n\nValueError: no model type acme",
            "ValueError: no model type acme",
        ),
        (
            'File "/a.py", line 1, in f if name.startswith(mark): TypeError: not bytes',
            "TypeError: not bytes",
        ),
        (
            '  File "/a.py", line 1, in f\n    assert heads % size == 0\nAssertionError',
            "AssertionError: assert heads % size == 0",
        ),
        (
            "RuntimeError: Error raised in subprocess:\nError: two thread pools clash",
            "Error: two thread pools clash",
        ),
        (
            "llama_model_load: error loading model: bad tensor llama_model_load_from_file:"
            " failed to load model",
            "llama_model_load: error loading model: bad tensor",
        ),
        ("INFO 03-04 10:00:07 a.py:1] Starting to load model m...\n已杀死", "Killed"),
        ("run.sh: line 3: 812 Getötet    vllm serve m", "Killed"),
    ],
)
def test_the_root_is_the_error_that_names_the_cause(log, root):
    assert root_of(log) == root


@pytest.mark.parametrize("shape", ["issue", "decoys", "other-rank-first", "flattened", "stacked"])
def test_a_wrapper_alone_is_no_cause(shape):
    assert read_text(SHAPES[shape](WRAPPER)).kind == "wrapper-only"


@pytest.mark.parametrize(
    ("before", "stage"),
    [
        ("", "start"),
        ("INFO: Application startup complete.", "request"),
        ('INFO: 10.0.0.7:5 - "POST /v1/completions HTTP/1.1" 200 OK', "serving"),
        ('"POST /v1/completions HTTP/1.1" 200 OK\nvLLM API server version 0.9.0', "start"),
        ('[GIN] 2026/03/04 - 10:00:07 | 200 | 9ms | 127.0.0.1 | POST     "/api/show"', "start"),
    ],
)
def test_the_stage_is_that_of_the_last_start(before, stage):
    assert read_text(f"{before}\nRuntimeError: boom").stage == stage


def test_an_issue_states_engine_command_model_gpus_and_packages():
    report = read_text(
        "PyTorch version: 2.7.0+cu126\nGPU 0: NVIDIA L40S\nGPU 1: NVIDIA L40S\n"
        "[pip3] transformers==4.52.4\n[pip3] sglang==0.4.1\nvLLM Version   : 0.9.1\n"
        "$ vllm serve acme/chat-7b \\\n    -tp 4 --api-key hunter2hunter2 2>&1 | tee log\n" + HEADS
    )
    assert (report.engine, report.version, report.model) == ("vllm", "0.9.1", "acme/chat-7b")
    assert report.command == ["vllm", "serve", "acme/chat-7b", "-tp", "4", "--api-key", "***"]
    assert report.gpus == ["NVIDIA L40S"] * 2
    assert report.packages.items() >= {"torch": "2.7.0+cu126", "transformers": "4.52.4"}.items()


@pytest.mark.parametrize(
    ("log", "engine", "version"),
    [
        ("build: 4100 (1a2b3c4) with cc\nllama_model_load: error", "llama.cpp", "b4100"),
        ("ollama version is 0.6.2\nllama_model_load: error", "ollama", "0.6.2"),
        ('sglang: 0.4.5\nFile "/x/sglang/srt/a.py"\nFile "/x/vllm/config.py"', "sglang", "0.4.5"),
        ("text-generation-inference:2.0.4\nError: ShardCannotStart", "tgi", "2.0.4"),
        ("[TensorRT-LLM] TensorRT-LLM version: 0.17.0", "tensorrt-llm", "0.17.0"),
    ],
)
def test_the_engine_is_the_one_that_runs_the_others(log, engine, version):
    report = read_text(log)
    assert (report.engine, report.version) == (engine, version)
