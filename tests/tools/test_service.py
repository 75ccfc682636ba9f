import json
import shlex

import pytest

from load_doctor.evals.models.editable import Copy
from load_doctor.evals.models.gguf_writer import rewrite
from load_doctor.evals.models.tiny import TOKENS, Tiny
from load_doctor.tools.domain.command import Command
from load_doctor.tools.domain.service import Adapter, Service
from load_doctor.tools.inspector import Inspector

TEMPLATE = "{% for m in messages %}{{ m.content }}{{ m.tool_calls }}{% endfor %}"
LAUNCHERS = {
    "vllm": "absent/vllm serve ./model",
    "sglang": "absent/python -m sglang.launch_server --model-path ./model",
    "llama.cpp": "absent/llama-server -m model.gguf",
}
VISION = {"architectures": ["LlavaForConditionalGeneration"], "vision_config": {"a": 1}}
CLASSIFIER = {"architectures": ["BertForSequenceClassification"], "model_type": "bert"}


@pytest.fixture
def model(tmp_path):
    Tiny().save(tmp_path / "model")
    Tiny().save_gguf(tmp_path / "model.gguf")
    return Copy(tmp_path / "model")


@pytest.fixture
def service(tmp_path, model):
    def derive(flags="", engine="vllm"):
        argv = shlex.split(f"{LAUNCHERS[engine]} {flags}")
        return Inspector(Command(argv=argv, cwd=str(tmp_path)), "headers").facts().service

    return derive


@pytest.mark.parametrize("engine", LAUNCHERS)
def test_a_base_model_promises_only_completions(service, engine):
    assert (service("", engine).parts(), service("", engine).template) == (["completion"], "")


@pytest.mark.parametrize(
    ("engine", "flags", "adapter"),
    [
        (
            "vllm",
            "--enable-auto-tool-choice --tool-call-parser hermes --reasoning-parser qwen3 "
            """--lora-modules '{"name": "sql", "path": "./a"}' --served-model-name mine """
            "--speculative-config.method ngram --max-model-len 1k",
            Adapter("sql", "./a"),
        ),
        (
            "sglang",
            "--tool-call-parser qwen --reasoning-parser qwen3 --lora-paths sql=./a "
            "--served-model-name mine --speculative-algorithm NGRAM --context-length 1000",
            Adapter("sql", "./a"),
        ),
        (
            "llama.cpp",
            f"--jinja --chat-template '{TEMPLATE}' --reasoning-format deepseek --alias mine "
            "--lora-scaled ./a:0.5 --model-draft small.gguf -c 2000 -np 2",
            Adapter("0", "./a"),
        ),
    ],
)
def test_each_engines_flags_give_the_same_service(service, engine, flags, adapter):
    found = service(flags, engine)
    assert found.parts() == [
        *("completion", "chat", "tool calls", "reasoning", "speculative decoding"),
        *(adapter.part, "served name mine"),
    ]
    assert (found.adapters, found.context) == ((adapter,), 1000)


@pytest.mark.parametrize(
    ("file", "values", "evidence"),
    [
        ("tokenizer_config.json", {"chat_template": TEMPLATE}, "has a chat template"),
        ("tokenizer_config.json", {"eos_token": {"content": "<|eot_id|>"}}, "<|eot_id|>"),
        ("config.json", {"_name_or_path": "acme/Tiny-7B-Instruct-v2"}, "Tiny-7B-Instruct-v2"),
    ],
)
def test_signs_of_chat_tuning(service, model, file, values, evidence):
    model.edit_json(file, **values)
    assert evidence in service().chat_evidence
    assert not service("--runner pooling").chat
    assert not service("--skip-tokenizer-init").chat


def test_a_turn_marker_among_the_stop_tokens_counts_except_for_gemma(service, model):
    added = {"7": {"content": "<end_of_turn>"}}
    model.edit_json("tokenizer_config.json", added_tokens_decoder=added)
    (model.path / "generation_config.json").write_text(json.dumps({"eos_token_id": [1, 7]}))
    assert service().end_of_turn == "<end_of_turn>"
    model.edit_config(model_type="gemma3_text")
    assert not service().chat


def test_a_plainly_named_end_token_is_a_turn_marker_only_for_phi(service, model):
    model.edit_json("tokenizer_config.json", eos_token="<|end|>")
    assert not service().chat
    model.edit_config(model_type="phi3")
    assert service().end_of_turn == "<|end|>"


def test_a_gguf_whose_end_token_is_a_turn_marker_promises_chat(service, tmp_path):
    tokens = [token.replace("endoftext", "im_end") for token in TOKENS]
    rewrite(tmp_path / "model.gguf", {"tokenizer.ggml.tokens": tokens})
    found = service("", "llama.cpp")
    assert (found.chat, found.end_of_turn, found.template) == (True, "<|im_end|>", "")


def test_the_template_in_effect(service, model, tmp_path):
    model.edit_json("tokenizer_config.json", chat_template="{{ stored }}")
    (model.path / "chat_template.jinja").write_text("{{ file }}")
    (tmp_path / "own.jinja").write_text("{{ own }}")
    assert service().template == "{{ file }}"
    assert service("--chat-template own.jinja").template == "{{ own }}"
    assert service("--chat-template chatml", "sglang").template is None
    assert service("--tokenizer acme/other").template is None


@pytest.mark.parametrize(
    ("config", "flags", "parts"),
    [
        ({}, "--convert classify", ["classification"]),
        ({"architectures": ["XLMRobertaModel"]}, "", ["embeddings"]),
        (CLASSIFIER | {"id2label": {"0": "LABEL_0"}}, "", ["reranking"]),
        (CLASSIFIER | {"num_labels": 1, "problem_type": "regression"}, "", ["classification"]),
        (CLASSIFIER | {"id2label": {"0": "no", "1": "yes"}}, "", ["classification"]),
        ({"model_type": "whisper"}, "", ["transcription"]),
        ({"architectures": ["Qwen2ForRewardModel"]}, "", []),
        (VISION, "", ["completion", "image input"]),
        (VISION, """--limit-mm-per-prompt '{"image": 0}'""", ["completion"]),
        (VISION, "--language-model-only", ["completion"]),
        ({}, "--speculative-config '[1'", ["completion", "speculative decoding"]),
    ],
)
def test_task_and_inputs(service, model, config, flags, parts):
    model.edit_config(**config)
    assert service(flags).parts() == parts


@pytest.mark.parametrize(
    ("before", "after", "lost"),
    [
        ("--enable-auto-tool-choice --tool-call-parser llama3", "", ["chat", "tool calls"]),
        ("--tool-call-parser hermes", "", ["tool calls"]),
        ("--reasoning-parser deepseek-r1", "--reasoning-parser deepseek_r1", []),
        ("--lora-modules a=./a b=./b", "--lora-modules a=./moved", ["adapter b"]),
        ("--enable-lora", "", ["LoRA adapters"]),
        ("--served-model-name a b", "--served-model-name b", ["served name a"]),
        ("--max-model-len 900 --guided-decoding-backend outlines", "--max-model-len 90", []),
        ("--convert embed", "", ["embeddings"]),
    ],
)
def test_what_a_change_loses(service, before, after, lost):
    assert service(before).lost_in(service(after)) == lost


def test_an_unknown_task_is_no_loss_and_a_lost_template_or_grammar_is():
    before = Service("generate", chat_evidence="a template", template=TEMPLATE)
    after = Service(chat_evidence="a turn marker", template="", structured_output=False)
    assert before.lost_in(after) == ["chat", "structured output"]
