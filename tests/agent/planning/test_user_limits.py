import pytest

from load_doctor.agent.planning.user_limits import limits_in


@pytest.mark.parametrize(
    ("words", "limits"),
    [
        ("I can\u2019t upgrade", ["packages"]),
        ("we are not allowed to install anything", ["packages"]),
        ("Keep the 32k context", ["context"]),
        ("please don't change the port, and no remote code", ["port", "remote-code"]),
        ("I need all 8 GPUs; never patch vLLM", ["gpus", "source"]),
        ("keep the context and the dtype", ["context", "dtype"]),
        ("I don't need the long context", []),
        ("no need to keep the port", []),
        ("Can I upgrade?", []),
        ("why not upgrade?", []),
        ("do I need more GPUs?", []),
        ("it does not start after the upgrade", []),
        ("it worked before I changed the port", []),
    ],
)
def test_words_become_limits(words, limits):
    keep, forbid = limits_in(words)
    assert [*keep, *forbid] == limits
