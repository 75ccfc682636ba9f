"""The verdicts on adapters, tokenizers and parsers, beside those of vLLM's own classes."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from load_doctor.knowledge.models.parser_fit import ParserFit
from load_doctor.tools.tokenizer.rendering import ARGUMENT, TOOL
from load_doctor.tools.tokenizer.round_trip import SAMPLE
from tests.knowledge.rules.service.test_adapters import FLAGS, HEAD, WIDER
from tests.knowledge.rules.service.test_parsers import SECTIONS
from tests.knowledge.rules.service.test_tokenizers import BOS, adding
from tests.support.patients import tiny
from tests.support.services import (
    CALLS,
    CHATML_TOKENS,
    ENGINES,
    Launch,
    chatml,
    write_adapter,
    write_tokenizer,
)

ADAPTERS = [
    *({}, {"use_rslora": True}, {"init_lora_weights": "gaussian"}, {"rank": 16}, {"rank": 17}),
    *({"use_dora": True}, {"init_lora_weights": "pissa"}, {"bias": "all"}, {"tensors": HEAD}),
    {"modules_to_save": ["lm_head"], "tensors": HEAD},
    {"rank_pattern": {"0.self_attn.q_proj": 32}, "tensors": WIDER},
    {"module": "c_attn"},
]
CLASSES = ("PreTrainedTokenizerFast", "GPT2Tokenizer", "LlamaTokenizerFast", "GemmaTokenizer")
TOKENS = (*CHATML_TOKENS, "<|python_tag|>", "[TOOL_CALLS]")


@pytest.mark.slow
@pytest.mark.engine
def test_the_rules_agree_with_vllm(tmp_path, hub):
    folders = (tmp_path / str(number) for number in range(1000))
    asked = []

    def model(kind="llama", template="", **tokenizer):
        copy = tiny(next(folders) / "model", kind)
        write_tokenizer(copy.path, template or chatml(), **tokenizer)
        return copy.path

    def passes(path, flags=""):
        return not any(found.blocks_launch for found in Launch(path.parent, flags).findings)

    for adapter in ADAPTERS:
        write_adapter((path := model()).with_name("tuned"), **adapter)
        asked.append((["adapter", path.with_name("tuned")], True, passes(path, FLAGS["vllm"])))
    for kind in ("llama", "qwen2", "qwen3", "mixtral"):
        for named in CLASSES:
            for steps in ({}, {"decoder": None}):
                path = model(kind, settings={"tokenizer_class": named}, **steps)
                asked.append((["returned", path, SAMPLE], SAMPLE, passes(path)))
    for start, added in (("{{ bos_token }}", 1), ("<s>{{ bos_token }}", 1), ("", 2)):
        step = adding(*["<s>"] * added)
        path = model(template=start + chatml(), settings=BOS, post_processor=step)
        asked.append((["leading_bos", path], 1, passes(path)))
    for call in (*CALLS, SECTIONS):
        path = model(template=chatml(call), tokens=TOKENS)
        fit = ParserFit(Launch(path.parent).facts, "tool")
        text = fit.sample.partition("assistant\n")[2].partition("<|im_end|>")[0]
        for name in (fit.best[0], "hermes"):
            asked.append(
                (["parsed", path, name, text], [TOOL, {ARGUMENT: "Oslo"}], not fit.is_misfit(name))
            )

    done = subprocess.run(
        [ENGINES / "vllm/bin/python", Path(__file__).with_name("vllm_verdicts.py")],
        input=json.dumps([question for question, _, _ in asked], default=str),
        env=os.environ | {"VLLM_TARGET_DEVICE": "cpu"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    answers = json.loads(done.stdout.splitlines()[-1])
    differing = [
        (question, answer)
        for (question, healthy, passed), answer in zip(asked, answers, strict=True)
        if (answer == healthy) != passed
    ]
    assert differing == [], done.stderr
