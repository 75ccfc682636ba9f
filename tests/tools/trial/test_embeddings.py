import math

import pytest

from load_doctor.agent import api
from load_doctor.agent.state import Options
from load_doctor.tools.trial.symptoms import DEGENERATE, Rejected
from load_doctor.tools.trial.verify import judge_embeddings


def test_a_paraphrase_must_be_nearer_than_an_unrelated_sentence():
    assert "paraphrase (0.60) from an unrelated sentence (0.00)" in judge_embeddings(
        [[5, 0], [3, 4], [0, 2]]
    )


@pytest.mark.parametrize(
    "vectors",
    [
        pytest.param([[1, 2], [1, 2], [1, 2]], id="constant"),
        pytest.param([[1, 0], [0, 1], [1, 0.1]], id="unrelated-is-nearer"),
        pytest.param([[0, 0], [0, 0], [0, 0]], id="zeros"),
        pytest.param([[math.nan, 1], [1, 1], [0, 1]], id="nan"),
    ],
)
def test_embeddings_without_meaning_are_rejected(vectors):
    with pytest.raises(Rejected) as raised:
        judge_embeddings(vectors)
    assert raised.value.kind == DEGENERATE


@pytest.mark.parametrize(
    ("mode", "untrained", "status"),
    [
        ("embeds", False, "healthy"),
        ("embeds-constant", False, "not-fixed"),
        ("embeds-constant", True, "healthy"),
    ],
)
def test_an_engine_that_only_embeds_is_judged_by_its_vectors(stand_in, mode, untrained, status):
    result = api.fix(stand_in(mode, "--runner", "pooling"), Options(untrained=untrained))
    assert result.status == status
