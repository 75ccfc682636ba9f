import pytest

from load_doctor.tools.domain.change import EditArgs, SetEnv
from tests.knowledge.matching.reports import explain, first, sglang, traceback, vllm


def refused(message, options, launch=vllm):
    return first(launch(options, traceback(f"ValueError: {message}", f"{launch.__name__}/a.py:f")))


@pytest.mark.parametrize(
    ("message", "options", "change"),
    [
        (
            "--enable-eplb requires --enable-expert-parallel.",
            "--enable-eplb",
            ["--enable-expert-parallel"],
        ),
        (
            "enable_expert_parallel must be True to use EPLB.",
            "--enable-eplb",
            ["--enable-expert-parallel"],
        ),
        ("This kernel needs pages. Please set `--block-size 64`.", "", ["--block-size", "64"]),
        ("Tracing cannot be used without --enforce-eager.", "", ["--enforce-eager"]),
        ("This is only supported with kv_cache_dtype='fp8'.", "", ["--kv-cache-dtype", "fp8"]),
    ],
)
def test_what_the_message_asks_for_is_added(message, options, change):
    assert refused(message, options).fixes[0].changes == [EditArgs(add=change)]


@pytest.mark.parametrize(
    ("message", "options", "flag"),
    [
        ("This model does not support --enable-dbo.", "--enable-dbo", "--enable-dbo"),
        ("Please disable enable_sleep_mode here.", "--enable-sleep-mode", "--enable-sleep-mode"),
        ("Please use enforce_eager=False for it.", "--enforce-eager", "--enforce-eager"),
        ("This kernel does not support context parallelism.", "-dcp 2", "-dcp"),
        (
            "This mode requires prefix caching.",
            "--no-enable-prefix-caching",
            "--no-enable-prefix-caching",
        ),
    ],
)
def test_what_the_message_rejects_is_removed(message, options, flag):
    assert refused(message, options).fixes[0].changes == [EditArgs(remove=[flag])]


def test_a_default_that_is_refused_in_words_is_turned_off():
    finding = refused("Diffusion decoding does not support the overlap schedule.", "", sglang)
    assert finding.fixes[0].changes == [EditArgs(add=["--disable-overlap-schedule"])]


def test_a_variable_is_set_unless_it_disables_a_check():
    wanted = refused("Not supported here. Set VLLM_USE_DEEP_GEMM=0.", "").fixes[0]
    assert wanted.changes == [SetEnv(name="VLLM_USE_DEEP_GEMM", value="0")]
    unsafe = refused("Please set VLLM_ALLOW_INSECURE_SERIALIZATION=1.", "").fixes[0]
    assert (unsafe.safety, unsafe.changes) == ("manual", [])


def test_a_log_cannot_open_the_server_or_change_the_model():
    assert refused("Please start it with --host 0.0.0.0.", "").fixes[0].changes == []


def test_a_request_that_is_refused_for_want_of_a_flag_is_in_scope():
    body = '{"error":{"code":501,"message":"This server does not support reranking. Start it with `--reranking`","type":"not_supported_error"}}'  # noqa: E501
    answer = explain(f"llama-server -m ranker.gguf\n{body}")
    assert (answer.status, answer.findings[0].family) == ("explained", "arguments")
    assert answer.findings[0].fixes[0].changes == [EditArgs(add=["--reranking"])]


@pytest.mark.parametrize(
    "error",
    [
        "TypeError: unsupported operand type(s) for +: 'NoneType' and 'int'",
        "    size = np.zeros(count)\nValueError: count must be positive",
    ],
)
def test_an_accident_is_no_refusal(error):
    assert first(vllm("", traceback(error, "vllm/a.py:f"))).code != "setting-refused"
