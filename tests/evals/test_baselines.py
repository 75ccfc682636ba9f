import pytest

from load_doctor.evals.baselines import flags_in


@pytest.mark.parametrize(
    ("answer", "flags"),
    [
        ("Try:\n```\nllama-server -m 'a b.gguf' \\\n -c 64\n```", ["-m", "a b.gguf", "-c", "64"]),
        ("NONE", []),
        ("sudo apt install llama.cpp", []),
        ("llama-server -m 'unclosed", []),
        ("llama-server -hf owner/name", []),
        ("llama-server --model_url x", []),
    ],
)
def test_only_the_engines_own_flags_are_taken_from_a_models_reply(answer, flags):
    assert flags_in(answer, ["llama-server"]) == flags
