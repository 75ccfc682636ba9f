import shutil
import statistics

import pytest

from load_doctor.evals.models import smollm
from load_doctor.tools.domain.change import SetModel
from load_doctor.tools.domain.command import Command
from load_doctor.tools.engines.llamacpp import ENGINE
from load_doctor.tools.engines.llamacpp.program import holds
from load_doctor.tools.inspector import Inspector
from tests.support.ggufs import LLAMA_SERVER, serving, tiny_gguf

pytestmark = pytest.mark.engine
TEXT = "The sun rises in the east and sets in the west. Water freezes when it gets cold."


def inspect(*words, **env):
    return Inspector(Command(argv=[LLAMA_SERVER, *words], env=env))


def test_flags_are_read_from_the_help_text():
    flags = inspect().original.abilities.spellings
    assert flags["-c"] is flags["--ctx-size"]
    assert flags["-nkvo"].negations == ("-nkvo", "--no-kv-offload")
    assert (flags["--no-host"].takes, flags["--no-host"].negations) == ("none", ())
    assert flags["--control-vector-layer-range"].takes == "many"
    assert "q8_0" in flags["-ctk"].choices


def test_every_successor_is_a_flag_of_this_build():
    flags = inspect().original.abilities.spellings
    assert all(new.words[0] in flags for new in ENGINE.syntax.successors.values() if new.words)


def test_names_are_read_from_the_library():
    words = inspect().original.abilities.library_words
    assert all(holds(words, name) for name in ("llama", "bert", "qwen3moe", "tekken"))
    assert not holds(words, "qwen30moe")


def test_variables_stand_in_for_flags(tmp_path):
    (model,) = tiny_gguf(tmp_path / "m.gguf")
    facts = inspect("-c", "64", LLAMA_ARG_MODEL=str(model), LLAMA_ARG_CTX_SIZE="128").facts()
    assert facts.call.number("context") == 64
    assert facts.checkpoint.loaded == ["m.gguf"]


@pytest.mark.parametrize("words", [["-hf", "some/model-GGUF:Q4_K_M"], ["--models-dir", "."], []])
def test_a_model_that_it_finds_itself_is_not_judged(words):
    assert inspect(*words).facts().checkpoint.source.problem == "opaque"


def test_the_served_name_outlives_a_new_path():
    call = inspect("-m", "models/a.gguf").original.edited([SetModel(path="/overlay/a.gguf")])
    assert call.command.argv[1:] == ["-m", "/overlay/a.gguf", "--alias", "a.gguf"]


def test_the_score_tells_trained_weights_from_zeroed_ones(tmp_path):
    def mean_score(model):
        with serving([LLAMA_SERVER, "-m", model, "-c", "256"], tmp_path / "log") as client:
            return statistics.mean(value for _, value in ENGINE.api(client, "any").score(TEXT))

    healthy, zeroed = smollm.as_gguf(), tmp_path / "zeroed.gguf"
    shutil.copy(healthy, zeroed)
    with zeroed.open("r+b") as file:
        file.seek(healthy.stat().st_size // 2)
        file.write(bytes(32 << 20))
    assert mean_score(healthy) > -3
    assert mean_score(zeroed) < -5
