import re
from typing import get_args

import pytest

from load_doctor.knowledge.matching.case import EngineName
from load_doctor.knowledge.matching.fallback import load_leads, suspect
from load_doctor.knowledge.matching.fixes import suited_fixes
from load_doctor.knowledge.matching.templates import template_values
from load_doctor.tools.domain.findings import Family
from load_doctor.tools.domain.report import Report
from load_doctor.tools.logs.read import read_text


def raised(error, *places):
    frames = [
        f'  File "/home/awq/tokenizer/site-packages/{path}", line 1, in {function}\n    go()\n'
        for path, function in (place.split(":") for place in places)
    ]
    return suspect(read_text("".join(frames) + error)).finding


@pytest.mark.parametrize(
    ("place", "family"),
    [
        ("vllm/model_executor/layers/quantization/acme.py:create", "quantization"),
        ("vllm/model_executor/models/acme.py:load_weights", "checkpoint-mismatch"),
        ("transformers/tokenization_utils.py:build", "tokenizer"),
        ("transformers/configuration_utils.py:build", "model-config"),
        ("torch/serialization.py:load", "checkpoint-corrupt"),
        ("torch/cuda/__init__.py:_lazy_init", "device"),
        ("torch/distributed/rendezvous.py:join", "distributed"),
        ("huggingface_hub/file_download.py:get", "access"),
        ("vllm/model_executor/models/acme.py:forward", "engine-bug"),
    ],
)
def test_the_failing_frame_decides_when_the_message_says_nothing(place, family):
    finding = raised("RuntimeError: odd", "vllm/engine/arg_utils.py:make", "a/b.py:c", place)
    assert (finding.family, finding.confidence) == (family, "possible")


@pytest.mark.parametrize(
    ("error", "family"),
    [
        ("RuntimeError: the pool is out of memory", "memory"),
        ("ValueError: 7 groups are not divisible by tp_size 2", "parallelism"),
        ("ValueError: unknown model type acme", "architecture"),
        ("ValueError: --fast is not supported with --slow", "arguments"),
        ("ImportError: odd", "dependency"),
    ],
)
def test_a_telling_message_outweighs_the_frame(error, family):
    assert raised(error, "vllm/model_executor/models/acme.py:load_weights").family == family


def test_the_library_that_failed_is_named():
    finding = raised("TypeError: f() got an unexpected keyword argument 'x'", "acme_ops/a.py:f")
    assert "acme-ops" in finding.fixes[0].summary


def test_every_family_has_a_lead():
    assert {lead.family for lead in load_leads()} == set(get_args(Family))


@pytest.mark.parametrize("engine", [None, *get_args(EngineName)])
def test_every_lead_has_valid_clues_and_whole_fixes(engine):
    values = {**template_values(Report(), engine, {}), "library": None, "flags": []}
    for lead in load_leads():
        for clue in [*lead.type, *lead.wording, *lead.frame, *lead.report]:
            re.compile(clue)
        fixes = suited_fixes(lead.fixes, Report(), values)
        assert fixes, lead.code
        assert not any("\N{HORIZONTAL ELLIPSIS}" in fix.summary for fix in fixes), lead.code
