import pytest

from load_doctor.agent.investigator.briefing import briefing
from load_doctor.agent.investigator.tools.base import MOST_HITS
from load_doctor.agent.investigator.tools.checkpoint_tools import (
    ListFiles,
    ReadFile,
    Tensors,
    Tokenize,
)
from load_doctor.agent.investigator.tools.engine_tools import (
    Gpus,
    Layouts,
    Packages,
    ReadSource,
    SearchSource,
    Surroundings,
)
from load_doctor.agent.investigator.tools.repair_tools import ListOperators, Rehearse
from load_doctor.tools.domain.change import EditArgs
from load_doctor.tools.domain.errors import DoctorError


@pytest.mark.parametrize(
    ("tool", "shown"),
    [
        (ListFiles(), "README.md 12 bytes"),
        (ReadFile(file="README.md"), "1|A model card"),
        (Tensors(), "model.layers.N.mlp.weight F32 [2] x2\nmodel.norm.weight BF16 [1]"),
        (Tensors(text="model.layers.0.mlp.weight"), "1.5, -2; of the first 2: min -2, max 1.5"),
        (Tensors(text="model.norm.weight"), "\n1; of the first 1"),
        (ReadSource(path="vllm/loader.py", line=4), "4|            raise KeyError(name)"),
        (ReadSource(path="/elsewhere/site-packages/vllm/loader.py"), "vllm/loader.py, lines 1-6"),
        (SearchSource(text="KeyError"), "vllm/loader.py:4|raise KeyError(name)"),
        (SearchSource(text="private"), "nothing found"),
        (Packages(text="kernels"), "some-kernels 1.0\nrequired: Some_Kernels>=2"),
        (ListFiles(), "extra/"),
        (ListFiles(), "outside.py"),
        (ReadFile(of="extra", file="chat_template.jinja"), "1|{{ messages }}"),
        (Tensors(text="model.layers.0.mlp.weight"), "mean -0.25, std 1.75, 0 zero, 0 NaN"),
        (Tokenize(), "there is no chat template"),
        (Surroundings(), "site-packages/vllm"),
        (ListOperators(), "align_tensors(): Rename"),
        (Rehearse(), "not rehearsed: "),
        (Gpus(), "GPU 1: "),
        (Rehearse(changes=[EditArgs(add=["-tp", "3"])]), "error[heads-not-divisible] proven"),
        (Layouts(), "context up to 512"),
    ],
)
def test_a_tool_shows(scene, tool, shown):
    assert shown in tool.run(scene)


@pytest.mark.parametrize(
    "tool",
    [
        ReadFile(file="../outside.py"),
        ReadFile(file="notes.json"),
        ReadFile(file=".env"),
        ReadSource(path="../outside.py"),
        ReadSource(path="vllm/linked.py"),
        ReadSource(path="vllm-0.33.0.dist-info/METADATA"),
        SearchSource(text="private", path="vllm/../.."),
        Rehearse(changes=[EditArgs(add=["--model", "site-packages"])]),
        ListFiles(of=".."),
        ReadFile(of="../site-packages/vllm", file="loader.py"),
    ],
)
def test_access_stays_inside(scene, tool):
    with pytest.raises(DoctorError):
        tool.run(scene)


def test_an_absolute_path_must_lie_in_the_environment(scene, tmp_path):
    assert "load_weights" in ReadSource(path=f"{tmp_path}/site-packages/vllm/loader.py").run(scene)
    with pytest.raises(DoctorError, match="not in the engine's environment"):
        ReadSource(path=str(tmp_path / "outside.py")).run(scene)


def test_a_search_is_bounded(scene, tmp_path):
    (tmp_path / "site-packages/vllm/big.py").write_text("x = 1\n" * 10_000)
    *hits, rest = SearchSource(text="x = 1").run(scene).splitlines()
    assert (len(hits), "narrow the search" in rest) == (MOST_HITS, True)


def test_the_briefing_holds_the_facts(scene):
    text = briefing(scene, str).text
    assert "vllm serve ./model" in text
    assert "safetensors, 4 tensors" in text
    assert "model.layers.N.mlp.weight F32 [2] x2" in text and "README.md 12 bytes" in text
    assert '"num_hidden_layers":2' in text
