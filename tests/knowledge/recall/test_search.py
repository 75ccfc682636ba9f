import json
import subprocess
import sys

import pytest

from load_doctor.knowledge.matching.library import load_cases
from load_doctor.knowledge.recall import embedder, index
from load_doctor.knowledge.recall.api import recall

CODE = "nvcc-too-old-for-gpu"
REWORDED = "the CUDA toolkit is too old for my GPU architecture"


def test_a_known_failure_needs_neither_chroma_nor_the_model():
    script = f"""
import sys
from load_doctor.knowledge.recall.api import recall
print(recall("nvcc fatal", codes=["{CODE}"], notice=sys.exit)[0].title)
assert not {{"chromadb", "onnxruntime"}} & set(sys.modules)
"""
    title = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert title.strip() == load_cases()[CODE].title


def test_a_first_search_embeds_only_a_shortlist_and_another_home_reuses_it(
    model, monkeypatch, tmp_path
):
    monkeypatch.setattr(index, "cache", lambda: tmp_path / "cache")
    embedded, embed = [], model.embed
    monkeypatch.setattr(model, "embed", lambda texts: embedded.extend(texts) or embed(texts))
    found = recall(REWORDED, notice=pytest.fail)
    assert load_cases()[CODE].title in [similar.title for similar in found]
    assert len(embedded) == 1 + index.SHORTLIST

    embedded.clear()
    monkeypatch.setenv("DOCTOR_HOME", str(tmp_path / "another"))
    assert recall(REWORDED, notice=pytest.fail) == found
    assert embedded == [REWORDED]


def test_keywords_carry_on_without_the_model_with_one_notice(no_model, kb):
    code, output, errors = kb("search", "CUDA toolkit too old", "--json")
    assert code == 0 and errors.count("\n") == 1 and "by keyword" in errors
    assert load_cases()[CODE].title in [found["title"] for found in json.loads(output)["similar"]]


def test_a_failed_download_is_not_tried_again_at_once(github, monkeypatch, tmp_path):
    monkeypatch.setattr(embedder, "cache", lambda: tmp_path)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setenv("HF_ENDPOINT", github.web)
    monkeypatch.delenv("DOCTOR_EMBEDDING_MODEL", raising=False)
    with pytest.raises(embedder.NoModel):
        embedder.load()
    github.requests.clear()
    with pytest.raises(embedder.NoModel):
        embedder.load()
    assert github.requests == []


def test_nothing_alike_exits_1_and_nothing_to_search_exits_2(no_model, kb):
    assert kb("search", "how long does sourdough need to rise")[:2] == (1, "")
    assert kb("search", " ")[0] == 2
