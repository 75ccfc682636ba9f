"""What lies on another machine is not checked, and never absent."""

import json

import pytest

from load_doctor.agent import api
from load_doctor.agent.state import Options
from load_doctor.tools.checkpoint.hub import Hub
from load_doctor.tools.domain.command import Command
from load_doctor.tools.domain.errors import DoctorError

CONFIG = {
    "architectures": ["LlamaForCausalLM"],
    "model_type": "llama",
    "torch_dtype": "bfloat16",
    "hidden_size": 6144,
    "intermediate_size": 24576,
    "num_hidden_layers": 60,
    "num_attention_heads": 48,
    "num_key_value_heads": 8,
    "vocab_size": 64000,
    "max_position_embeddings": 4096,
}
POD = "kind: Pod\nspec: {containers: [{image: vllm/vllm-openai, args: [org/chat]}]}\n"
COMPOSE = "services: {a: {image: vllm/vllm-openai, gpus: all, volumes: ['%s:/m'], command: /m/a}}"


@pytest.fixture
def check(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    (tmp_path / "described.json").write_text(json.dumps(CONFIG))

    def run(name, text, **options):
        (tmp_path / name).write_text(text)
        return api.check(Command(argv=[f"./{name}"], cwd=str(tmp_path)), Options(**options))

    return run


def errors(result):
    return [finding.code for finding in result.findings if finding.severity == "error"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("job.sh", "#SBATCH -N 1\nvllm serve /no/such/model --chat-template /no/such.jinja\n"),
        ("pod.yaml", POD),
        ("Modelfile", "FROM ./no-such.gguf\n"),
        ("compose.yaml", COMPOSE % "/no/such/folder"),
        ("compose.yaml", COMPOSE.replace("gpus:", "networks: [n], ports: ['1:1'], gpus:") % "v"),
        ("run.sh", "docker run --gpus all vllm/vllm-openai org/chat\n"),
        ("llm.service", "[Service]\nExecStart=/no/such/bin/vllm serve /no/such/model\n"),
    ],
)
def test_a_model_that_cannot_be_seen_raises_no_alarm(check, name, text):
    result = check(name, text)
    assert result.status != "will-fail"
    assert errors(result) == []


def test_a_model_missing_from_a_folder_that_is_here_is_absent_unless_gpus_are_given(
    check, tmp_path
):
    (tmp_path / "models").mkdir()
    assert errors(check("compose.yaml", COMPOSE % "./models")) == ["model-not-found"]
    assert errors(check("compose.yaml", COMPOSE % "./models", gpus="H100")) == []


def test_the_doctors_own_offline_switch_stops_a_pods_look_up(check, monkeypatch):
    asked, listing = [], Hub.listing
    monkeypatch.setattr(Hub, "listing", lambda hub, *a: asked.append(hub) or listing(hub, *a))
    check("pod.yaml", POD)
    assert [hub.offline for hub in asked] == [True]


@pytest.mark.parametrize(("gpus", "fits"), [(1, False), (4, True)])
def test_a_described_model_is_sized_against_the_gpus_of_a_job(check, tmp_path, gpus, fits):
    job = f"#SBATCH --gres=gpu:l40s:{gpus}\nmodule load cuda\nvllm serve /scratch/m -tp {gpus}\n"
    result = check("job.sh", job, described_model=str(tmp_path / "described.json"))
    assert (result.status != "will-fail", not errors(result)) == (fits, fits)


@pytest.mark.parametrize(
    ("flags", "found"),
    [
        ("-tp 4 -pp 2 --distributed-executor-backend ray", []),
        ("-tp 4 -pp 3 --distributed-executor-backend ray", ["group-too-small"]),
        ("-tp 4 -pp 3 --nnodes 3", ["group-too-small"]),
        ("-tp 4 -pp 2 --nnodes 2", []),
        ("-tp 4 -pp 3", ["too-few-gpus"]),
    ],
)
def test_ranks_are_counted_against_all_nodes_of_a_job(check, flags, found):
    result = check("job.sh", f"#SBATCH -N 2 --gres=gpu:4\nvllm serve /scratch/m {flags}\n")
    assert errors(result) == found
    assert ("+#SBATCH -N 3" in result.edits) == (found == ["group-too-small"])


def test_a_size_that_is_unknown_proves_nothing_about_memory(check, tmp_path):
    job = "#SBATCH --gres=gpu:l40s:4\nvllm serve /scratch/m -tp $(count-gpus)\n"
    assert errors(check("job.sh", job, described_model=str(tmp_path / "described.json"))) == []


def test_a_model_config_that_is_not_there_is_named(check):
    with pytest.raises(DoctorError, match="--model-config: /no/such is not a file"):
        check("pod.yaml", POD, described_model="/no/such")
