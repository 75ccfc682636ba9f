import pytest

from load_doctor.knowledge.operators.parsers import choose_parser
from load_doctor.tools.domain.report import Report, RootError
from load_doctor.tools.trial.symptoms import REASONING, TOOLS
from tests.support.services import CHATML_TOKENS, Launch, chatml, write_tokenizer

AUTO = "--enable-auto-tool-choice"
PYTHON_TAG = (*CHATML_TOKENS, "<|python_tag|>")
SECTIONS = (
    "<|tool_calls_section_begin|><|tool_call_begin|>functions.NAME:0"
    "<|tool_call_argument_begin|>ARGUMENTS<|tool_call_end|><|tool_calls_section_end|>"
)


@pytest.mark.parametrize(
    ("call", "tokens", "vllm", "sglang"),
    [
        ("json", CHATML_TOKENS, {"hermes"}, {"qwen", "hermes"}),
        ("xml", CHATML_TOKENS, {"qwen3_coder"}, {"qwen3_coder"}),
        ("pairs", CHATML_TOKENS, {"glm45", "glm47"}, {"glm", "glm47"}),
        ("bare", PYTHON_TAG, {"llama3_json"}, {"llama3"}),
        ("python", PYTHON_TAG, {"pythonic"}, {"pythonic"}),
        ("bracket", CHATML_TOKENS, {"mistral"}, {"mistral"}),
        (SECTIONS, CHATML_TOKENS, {"kimi_k2"}, {"kimi_k2"}),
    ],
)
def test_the_parser_follows_from_what_the_template_writes(folder, call, tokens, vllm, sglang):
    write_tokenizer(folder / "model", chatml(call), tokens=tokens)
    launch = Launch(folder, AUTO)
    assert launch.codes == ["flags-conflict"]
    service = launch.after_fix().service
    assert service.tool_calls
    assert service.tool_parser in vllm
    assert (
        choose_parser(Launch(folder, engine="sglang").facts, "tool")[0].changes[0].add[1] in sglang
    )


@pytest.mark.parametrize(
    ("engine", "flags", "meant"),
    [
        ("vllm", f"{AUTO} --tool-call-parser Hermes", ("hermes", None)),
        ("vllm", f"{AUTO} --tool-call-parser qwen25", ("hermes", None)),
        ("vllm", f"{AUTO} --tool-call-parser qwen3coder", ("hermes", None)),
        ("vllm", "--reasoning-parser deepseek-r1", (None, "deepseek_r1")),
        ("sglang", "--tool-call-parser qwen25", ("qwen", None)),
        ("sglang", "--reasoning-parser deepseek_r1", (None, "deepseek-r1")),
    ],
)
def test_an_unknown_name_becomes_the_nearest_that_fits(folder, engine, flags, meant):
    write_tokenizer(folder / "model", chatml("json", thinks=True))
    launch = Launch(folder, flags, engine)
    assert launch.codes == ["parser-unknown"]
    service = launch.after_fix().service
    assert (service.tool_parser, service.reasoning_parser) == meant


@pytest.mark.parametrize(
    ("engine", "flags", "codes"),
    [
        ("vllm", f"{AUTO} --tool-call-parser hermes --reasoning-parser qwen3", []),
        ("vllm", f"{AUTO} --tool-call-parser xlam --reasoning-parser deepseek_r1", []),
        ("vllm", f"{AUTO} --tool-call-parser mine --tool-parser-plugin mine.py", []),
        ("vllm", f"{AUTO} --tool-call-parser qwen3_coder", ["parser-misfit?"]),
        ("vllm", f"{AUTO} --tool-call-parser llama3_json", ["parser-misfit"]),
        ("sglang", "--reasoning-parser minimax-m3", ["parser-misfit?"]),
        ("vllm", "--tool-call-parser hermes", ["parser-unused?"]),
        ("sglang", "--tool-call-parser auto --reasoning-parser qwen3", []),
        ("sglang", "--tool-call-parser llama3", ["parser-misfit?"]),
    ],
)
def test_a_registered_parser_is_judged_by_its_markers(folder, engine, flags, codes):
    write_tokenizer(folder / "model", chatml("json", thinks=True))
    launch = Launch(folder, flags, engine)
    assert launch.codes == codes
    assert not codes or launch.facts.service.lost_in(launch.after_fix().service) == []


def test_a_reasoning_parser_needs_its_tokens(folder):
    write_tokenizer(folder / "model", chatml(), tokens=CHATML_TOKENS[:2])
    launch = Launch(folder, "--reasoning-parser deepseek_r1")
    assert launch.codes == ["parser-misfit"]
    assert "<think>" in launch.findings[0].cause


def test_a_misfit_is_an_error_once_a_call_came_back_unparsed(folder):
    report = Report(error=RootError(type=TOOLS, message=""))
    launch = Launch(folder, f"{AUTO} --tool-call-parser qwen3_coder", report=report)
    assert launch.codes == ["parser-misfit"]
    assert launch.after_fix().service.tool_parser == "hermes"


def test_a_parser_that_swallows_the_answers_of_a_plain_model_is_named(folder):
    report = Report(error=RootError(type=REASONING, message=""))
    launch = Launch(folder, "--reasoning-parser qwen3", "sglang", report=report)
    assert launch.codes == ["parser-misfit"]
    assert launch.facts.service.lost_in(launch.after_fix(-1).service) == ["reasoning"]


def test_without_a_format_to_go_by_no_parser_is_guessed(folder):
    write_tokenizer(folder / "model", chatml())
    assert [fix.safety for fix in Launch(folder, AUTO).findings[0].fixes] == ["manual", "tradeoff"]
    assert Launch(folder, f"{AUTO} --tool-call-parser hermes").codes == ["template-without-tools?"]
