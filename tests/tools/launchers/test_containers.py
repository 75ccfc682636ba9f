import shlex

import pytest
import yaml

from load_doctor.tools.domain.change import EditArgs, EditLaunch, SetEnv, SetModel
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.launchers.containers.images import known_image
from load_doctor.tools.launchers.rewrite import Unwritable

GIB = 1 << 30
TP_1 = EditArgs(add=["--tensor-parallel-size", "1"])
NO_SWAP = EditArgs(remove=["--swap-space"])
HALF = EditArgs(add=["--dtype", "half"])


def run(folder, options):
    return folder.typed("docker", "run", *shlex.split(options), "vllm/vllm-openai:v0.33.0", "/m/a")


def test_docker_run_is_read_as_the_host_sees_it(folder, monkeypatch):
    monkeypatch.setenv("VLLM_ON_THE_HOST", "1")
    form = run(
        folder,
        "--rm -itp 80:8000 -v ./models:/m:ro -v /hf:/root/.cache/huggingface "
        "-eA=1 --gpus '\"device=2,3\"' --shm-size=2g",
    )
    assert form.command.argv == ["vllm", "serve", f"{folder.path}/models/a"]
    env = form.command.environ()
    assert (env["A"], env["HF_HUB_CACHE"], env["CUDA_VISIBLE_DEVICES"]) == ("1", "/hf/hub", "2,3")
    assert "VLLM_ON_THE_HOST" not in env
    assert (form.site.gpus, form.site.shm, form.site.ports) == (2, 2 * GIB, {8000: 80})


@pytest.mark.parametrize(
    ("options", "gpus", "shm"),
    [
        ("", 0, 64 << 20),
        ("--gpus all -it --ipc=host", None, None),
        ("--gpus 2 -v /dev/shm:/dev/shm", 2, None),
        ("--runtime nvidia --ipc host", None, None),
        ("--device nvidia.com/gpu=1 --shm-size 1gb", 1, GIB),
    ],
)
def test_gpus_and_shared_memory(folder, options, gpus, shm):
    site = run(folder, options).site
    assert (site.gpus, site.shm) == (gpus, shm)


@pytest.mark.parametrize("options", ["", "-v volume:/m"])
def test_a_model_outside_the_hosts_folders_is_not_guessed(folder, options):
    assert not run(folder, options).sees("/m/a")


@pytest.mark.parametrize(
    ("image", "version"),
    [
        ("images.example.com/vllm/vllm-openai:v0.6.4.post1", "0.6.4.post1"),
        ("vllm/vllm-openai:latest", None),
        ("lmsysorg/sglang:v0.4.5-cu124", "0.4.5"),
        ("images.example.com/ggml-org/llama.cpp:server-cuda-b5000", "5000"),
    ],
)
def test_the_version_comes_from_the_tag(image, version):
    assert known_image(image).version == version


def test_an_overlay_and_what_it_links_to_are_mounted(folder):
    script = "docker run \\\n  -v /srv:/m \\\n  vllm/vllm-openai:v0.33.0 /m/a\n"
    changes = (SetModel(path="/overlay"), EditLaunch(shm=GIB, gpus=1), SetEnv(name="A", value="1"))
    assert folder.repaired(folder.form("run.sh", script), *changes, linked=["/srv/a"]) == (
        "docker run \\\n  -v /srv:/m \\\n  --shm-size 1g \\\n  --gpus all \\\n"
        "  -v /overlay:/overlay:ro \\\n  -v /srv/a:/srv/a:ro \\\n  -e A=1 \\\n"
        "  vllm/vllm-openai:v0.33.0 /overlay --served-model-name /m/a\n"
    )


COMPOSE = """\
services:
  db:
    image: postgres
    command: postgres
  llm:
    image: vllm/vllm-openai:${TAG:-v0.33.0}
    volumes:
      - ./models:/m  # weights
    environment:
      A: "1"
    command: >
      --model /m/a
      --tensor-parallel-size ${TP}
      --swap-space 4
      --port 8000
"""


def test_compose_is_read_with_its_env_file(folder):
    folder.write(".env", "TP=2\n")
    folder.write("compose.yaml", COMPOSE)
    form = folder.typed("docker", "compose", "up", "-d")
    assert form.command.argv[2:6] == [
        "--model",
        f"{folder.path}/models/a",
        "--tensor-parallel-size",
        "2",
    ]
    assert (form.site.image, form.launch.location.line) == ("vllm/vllm-openai:v0.33.0", 5)
    assert folder.repaired(form, TP_1) == "TP=1\n"
    assert folder.repaired(form, NO_SWAP, SetEnv(name="B", value="no"), EditLaunch(shm=GIB)) == (
        COMPOSE.replace("      --swap-space 4\n", "").replace('"1"\n', "\"1\"\n      B: 'no'\n")
        + "    shm_size: 1gb\n"
    )


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('["m", "--swap-space", "4", "-tp", "2"]', '["m", "--dtype", "half", "-tp", "1"]'),
        ("m --swap-space 4 -tp 2", "m --dtype half -tp 1"),
        ('"m --swap-space 4 -tp 2"', '"m --dtype half -tp 1"'),
        (
            "\n    - m\n    - --swap-space\n    - '4'\n    - -tp=2",
            "\n    - m\n    - --dtype\n    - half\n    - -tp=1",
        ),
    ],
)
def test_each_way_to_write_a_command_is_kept(folder, before, after):
    head = "services:\n  llm:\n    image: vllm/vllm-openai\n    command: "
    form = folder.form("compose.yaml", head + before + "\n")
    assert folder.repaired(form, NO_SWAP, HALF, EditArgs(add=["-tp", "1"])) == head + after + "\n"


MANIFEST = """\
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data:
  TP: "2"
---
apiVersion: apps/v1
kind: Deployment
spec:
  template:
    spec:
      containers:
      - name: llm
        image: vllm/vllm-openai:v0.33.0
        command: ["/bin/sh", "-c"]
        args:
        - |
          vllm serve org/model \\
            --tensor-parallel-size $TP \\
            --swap-space 4
        envFrom:
        - configMapRef: {name: settings}
        env:
        - name: HF_TOKEN
          valueFrom:
            secretKeyRef: {name: hub, key: token}
        resources:
          limits:
            nvidia.com/gpu: 1  # for now
            memory: 8G
        livenessProbe:
          httpGet: {path: /health, port: 8000}
          initialDelaySeconds: 5

      # No volumes yet.
"""


def test_a_manifest_is_read_across_its_documents(folder):
    form = folder.form("llm.yaml", MANIFEST)
    assert form.command.argv == shlex.split(
        "vllm serve org/model --tensor-parallel-size 2 --swap-space 4"
    )
    site = form.site
    assert (site.gpus, site.memory, site.shm, site.startup) == (1, 8e9, 64 << 20, 35)
    assert [(u.what, u.matters) for u in form.unknown] == [
        ("HF_TOKEN, which the cluster supplies", False)
    ]


def test_a_manifest_is_patched_in_place(folder):
    form = folder.form("llm.yaml", MANIFEST)
    assert folder.repaired(form, TP_1, NO_SWAP) == MANIFEST.replace('"2"', '"1"').replace(
        " \\\n            --swap-space 4", ""
    )
    assert folder.repaired(form, HALF) == MANIFEST.replace(
        "space 4", "space 4 \\\n            --dtype half"
    )
    patched = folder.repaired(
        form, EditLaunch(gpus=2, shm=2 * GIB, startup=600), SetEnv(name="A", value="1")
    )
    assert "nvidia.com/gpu: 2  # for now" in patched
    pod = list(yaml.safe_load_all(patched))[1]["spec"]["template"]["spec"]
    [container] = pod["containers"]
    assert pod["volumes"][0]["emptyDir"] == {"medium": "Memory", "sizeLimit": "2Gi"}
    assert container["volumeMounts"] == [{"name": "dev-shm", "mountPath": "/dev/shm"}]
    assert container["startupProbe"]["failureThreshold"] == 60
    assert container["env"][1] == {"name": "A", "value": "1"}


def test_a_pod_cannot_use_an_overlay_on_this_machine(folder):
    with pytest.raises(Unwritable, match="cannot reach /overlay"):
        folder.rewritten(folder.form("llm.yaml", MANIFEST), SetModel(path="/overlay"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("kind: Pod\nspec: [\n", "not valid YAML on line 3"),
        ("kind: Pod\n{{- if .Values.x }}\n", "template"),
    ],
)
def test_unreadable_yaml_names_its_cause(folder, text, message):
    with pytest.raises(DoctorError, match=message):
        folder.forms("llm.yaml", text)


def test_reading_runs_no_program_that_the_file_names(folder, monkeypatch):
    monkeypatch.chdir(folder.path)
    for name, said in (("docker", "theirs"), ("bin/docker", "ours")):
        folder.write(name, f'#!/bin/sh\necho "$1" > {said}\n').chmod(0o755)
    monkeypatch.setenv("PATH", str(folder.path / "bin"))
    folder.forms("run.sh", "./docker --config mine run some/image --seed 1")
    assert not (folder.path / "theirs").exists()
    assert (folder.path / "ours").read_text() == "image\n"


def test_an_anchor_that_another_launch_shares_is_not_edited(folder):
    services = """
        services:
          a: {image: vllm/vllm-openai, command: a, environment: &shared {A: b}}
          b: {image: vllm/vllm-openai, command: b, environment: *shared}
    """
    with pytest.raises(Unwritable, match="another launch"):
        folder.rewritten(folder.forms("compose.yaml", services)[0], SetEnv(name="B", value="1"))


def test_a_flag_is_added_to_a_string_with_only_one(folder):
    service = "services:\n  a:\n    image: vllm/vllm-openai\n    command: --model m"
    assert folder.repaired(folder.form("compose.yaml", service), HALF) == f"{service} --dtype half"
