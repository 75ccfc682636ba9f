"""Files that hold only a part of a sound launch, and files that are odd or very large."""

import time
from contextlib import suppress

import pytest

from load_doctor.agent.api import DoctorError, check_files
from load_doctor.tools.launchers.syntax import text

IMAGE = "vllm/vllm-openai:v0.11.2"
RUN = f"docker run --gpus all @ {IMAGE}"
SERVICE = f"services:\n  a:\n    image: {IMAGE}\n    command: /m/a\n    "
POD = f"kind: Pod\nspec:\n  containers:\n  - image: {IMAGE}\n    args: "
LONG = "/" + "a" * 300


def statuses(path):
    return [result.status for result in check_files([str(path)])]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("compose.yaml", SERVICE + "extends: {file: base.yaml, service: gpu}"),
        ("compose.yaml", SERVICE + "gpus: all\n    volumes: ['D:/ai/models:/m']"),
        ("a.sh", RUN.replace("@", "-v $VOLUME") + " /m/a"),
        ("a.sh", RUN.replace("@", "--volumes-from weights") + " /m/a"),
        ("a.sh", RUN.replace("@", "-p 90:90 -p $PORTS") + " org/m"),
        ("a.sh", RUN.replace("@", "-p 90:90") + " org/m $MORE"),
        ("a.sh", "docker run --env-file absent -p 90:90 ggml-org/llama.cpp:server -hf org/m"),
        ("a.sh", RUN.replace("@", "") + " org/m --max-model-len {{ length }}"),
        ("a.yaml", POD + "[org/m, --max-model-len, __LENGTH__]"),
        (
            "a@.service",
            f"[Service]\nEnvironment=N=%i\nExecStart={RUN} m --seed ${{N}}".replace("@ ", ""),
        ),
    ],
)
def test_what_cannot_be_read_is_not_called_a_fault(folder, name, content):
    assert statuses(folder.write(name, content)) == ["unknown"]


def test_a_templates_placeholder_is_no_yaml_mapping(folder):
    form = folder.form("a.yaml", POD + "[org/m, --seed, {{ seed }}]")
    assert [unknown.what for unknown in form.unknown] == ["{{ seed }} in --seed"]


@pytest.mark.parametrize(("service", "status"), [("a", "unknown"), ("other", "will-fail")])
def test_an_override_file_may_complete_a_service(folder, service, status):
    folder.write("compose.override.yaml", f"services: {{{service}: {{volumes: [m:/m]}}}}")
    assert statuses(folder.write("compose.yaml", SERVICE)) == [status]


@pytest.mark.parametrize(
    ("listed", "status"),
    [("patches: [{path: a.yaml}]", "unknown"), ("resources: [a.yaml]", "will-fail")],
)
def test_a_patch_is_only_a_part_of_its_pod(folder, listed, status):
    folder.write("kustomization.yaml", listed)
    assert statuses(folder.write("a.yaml", POD + "[/m/a]")) == [status]


@pytest.mark.parametrize(
    "files",
    [
        {"Modelfile": 'FROM base\nSYSTEM """not closed'},
        {"Chart.yaml": "name: llm", "values.yaml": "engine: vllm"},
    ],
)
def test_a_folders_unreadable_launch_is_reported(folder, monkeypatch, files):
    monkeypatch.setenv("PATH", "")
    for name, content in files.items():
        folder.write(name, content)
    assert statuses(folder.path) == ["unknown"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.sh", f"$'./a\\0b'; bash {LONG}; source {LONG}; vllm serve m $(-x)"),
        ("a.sh", f"docker run --gpus 'a\nb' --shm-size {'9' * 400} {IMAGE} m"),
        ("a.yaml", f"{POD}[{LONG}]"),
        ("a.service", f"[Service]\nEnvironmentFile={LONG}\nExecStart=vllm serve m"),
    ],
    ids=range(4),
)
def test_odd_paths_and_numbers_do_not_raise(folder, name, content):
    assert folder.form(name, content).unknown is not None


MERGES = "".join(f"{b}: &{b} {{<<: [{f'*{a}, ' * 300}]}}\n" for a, b in ("ab", "bc", "cd"))
LARGE = {
    "calls.sh": "".join(f"$0 {number}\n" for number in range(30)),
    "words.sh": "run " + "a " * 20_000,
    "Modelfile": "FROM base\n" + "# a\n" * 400_000,
    "merges.yaml": f"a: &a {{x: 1}}\n{MERGES}kind: Pod",
    "functions.py": "".join(f"def f{n}(a): g(a, a)\n" for n in range(3000)) + "x = [a] + b",
}


@pytest.mark.parametrize("name", LARGE)
def test_a_large_file_takes_bounded_time(folder, monkeypatch, name):
    monkeypatch.setattr(text, "MAX_STEPS", 2000)
    start = time.process_time()
    with suppress(DoctorError):
        folder.forms(name, LARGE[name])
    assert time.process_time() - start < 5
