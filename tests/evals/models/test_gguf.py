import pytest

from load_doctor.evals.models import smollm
from load_doctor.evals.models.gguf import convert
from load_doctor.tools.domain.errors import DoctorError
from tests.support.ggufs import LLAMA_SERVER, serving


@pytest.mark.slow
@pytest.mark.engine
def test_a_converted_and_split_model_chats(tmp_path):
    parts = convert(smollm.snapshot(), tmp_path / "m.gguf", "Q8_0", tensors_per_part=150)
    assert len(parts) == 2
    question = {"role": "user", "content": "What is the capital of France?"}
    with serving([LLAMA_SERVER, "-m", parts[0], "-c", "256"], tmp_path / "log") as client:
        request = {"messages": [question], "max_tokens": 12, "temperature": 0}
        reply = client.post("/v1/chat/completions", json=request).json()
    assert "Paris" in reply["choices"][0]["message"]["content"]


def test_a_folder_without_weights_is_refused(tmp_path):
    (tmp_path / "config.json").write_text("{}")
    with pytest.raises(DoctorError, match="no unquantized safetensors"):
        convert(tmp_path, tmp_path / "m.gguf")
