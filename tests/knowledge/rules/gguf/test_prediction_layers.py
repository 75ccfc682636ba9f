import pytest

from load_doctor.agent import api
from load_doctor.tools.domain.command import Command
from tests.support.ggufs import LLAMA_SERVER, refusal, tiny_gguf
from tests.support.loopback import free_port


@pytest.mark.engine
@pytest.mark.parametrize(("blocks", "repairable"), [(3, True), (4, False)])
def test_only_absent_prediction_layers_are_taken_off_the_count(tmp_path, blocks, repairable):
    counts = {"llama.block_count": blocks, "llama.nextn_predict_layers": 1}
    (model,) = tiny_gguf(tmp_path / "m.gguf", metadata=counts)
    result = api.check(Command(argv=[LLAMA_SERVER, "-m", str(model), "--port", str(free_port())]))
    assert (result.status, bool(result.command)) == ("will-fail", repairable)
    assert not repairable or refusal(result.command, tmp_path / "log") == ""
