"""One bad launch in each form, and its corrected twin. Nothing is launched."""

import json
import shlex
from pathlib import Path

import pytest

from load_doctor.agent import api
from load_doctor.agent.runs.record import find_run
from load_doctor.agent.state import Options
from load_doctor.tools.domain.command import Command
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.launchers import read as reader
from tests.support.loopback import free_port
from tests.support.patients import VLLM, Yes

IMAGE = "vllm/vllm-openai:v0.33.0"
SERVE = "@vllm serve @model --port @port --kv-cache-memory-bytes 200000000"
POD = f"""\
kind: Service
metadata: {{name: llm}}
---
kind: Pod
spec:
  containers:
  - image: {IMAGE}
    args: [/models/model, --max-model-len, "@length"]
    resources:
      limits:
        nvidia.com/gpu: 1
    volumeMounts:
    - {{name: models, mountPath: /models}}
  volumes:
  - name: models
    hostPath: {{path: @folder}}
"""
FORMS = {
    "wrappers": (f"env A=1 nohup {SERVE} --max-model-len @length", {}),
    "srun": (f"srun --gres gpu:1 {SERVE} --max-model-len @length", {}),
    "config": (f"{SERVE} --config c.yaml", {"c.yaml": "max-model-len: @length\n"}),
    "script": ("./s.sh", {"s.sh": f"N=@length\n{SERVE} \\\n  --max-model-len $N\n"}),
    "unit": (
        "./u.service",
        {"u.service": f"[Service]\nExecStart={SERVE} --max-model-len @length\n"},
    ),
    "python": (
        "@python p.py",
        {
            "p.py": "import vllm\nvllm.LLM('@model', max_model_len=@length, "
            "kv_cache_memory_bytes=2 * 10000000)\n"
        },
    ),
    "docker": (f"docker run --gpus all -v @folder:/m {IMAGE} /m/model --max-model-len @length", {}),
    "compose": (
        "docker compose up",
        {
            "compose.yaml": f"services:\n  llm:\n    image: {IMAGE}\n    gpus: all\n"
            "    volumes: ['.:/m']\n    command: /m/model --max-model-len @length\n"
        },
    ),
    "kubernetes": ("./pod.yaml", {"pod.yaml": POD}),
}


@pytest.fixture
def launch(model):
    folder = model.path.parent
    values = {"vllm": VLLM, "python": Path(VLLM).with_name("python"), "model": model.path}
    values |= {"port": free_port(), "folder": folder}

    def write(line, files=(), length=2048):
        def filled(text):
            for name, value in (values | {"length": length}).items():
                text = text.replace(f"@{name}", str(value))
            return text

        for name, text in dict(files).items():
            (folder / name).write_bytes(filled(text).encode())
        return Command(argv=shlex.split(filled(line)), cwd=str(folder))

    return write


def codes(result):
    return [finding.code for finding in result.findings]


@pytest.mark.parametrize("form", FORMS)
def test_the_fault_is_found_and_the_twin_passes(launch, form):
    line, files = FORMS[form]
    bad = api.check(launch(line, files, length=99999))
    assert (bad.status, [f.confidence for f in bad.findings]) == ("will-fail", ["proven"])
    twin = launch(line, files)
    if files:
        [removed, added] = [e[1:] for e in bad.edits.splitlines()[2:] if e[0] in "+-"]
        assert added == removed.replace("99999", "2048")
        assert Path(bad.findings[0].location.path).name in files
    else:
        assert bad.command == twin.argv
    good = api.check(twin)
    assert (good.status, codes(good)) == ("ok", [])


@pytest.mark.parametrize(("length", "reads"), [(2048, 1), (99999, 2)])
def test_a_launch_is_read_once_and_an_edit_is_read_back_once(launch, monkeypatch, length, reads):
    calls, read = [], reader.launches
    monkeypatch.setattr(reader, "launches", lambda *given: calls.append(given) or read(*given))
    api.check(launch(*FORMS["script"], length=length))
    assert len(calls) == reads


@pytest.mark.parametrize(
    ("bad", "code", "good"),
    [
        ("--gpus 2 -v @folder:/m @ /m/model -tp 2", "shm-too-small", "--ipc host"),
        ("-v @folder:/m @ /m/model", "container-without-gpus", "--gpus all"),
        ("--gpus all @ @model", "model-not-mounted", "-v @folder:@folder"),
        ("--ipc host --gpus 1 -v @folder:/m @ /m/model -tp 2", "too-few-gpus", None),
        ("--gpus all -p 80:8001 -v @folder:/m @ /m/model", "container-unreachable", "-p 81:8000"),
        (
            "--gpus all -p 80:8000 -v @folder:/m @ /m/model --host 127.0.0.1",
            "container-unreachable",
            None,
        ),
    ],
)
def test_faults_of_a_container(launch, bad, code, good):
    bad = bad.replace("@ ", f"{IMAGE} ")
    result = api.check(launch(f"docker run {bad}"))
    assert (codes(result), result.exit_code) == ([code], 1)
    twin = launch(f"docker run {good} {bad}") if good else Command(argv=result.command)
    assert codes(api.check(twin)) == []


PROBED = POD.replace("    volumeM", "    livenessProbe:\n      httpGet: {port: 8000}\n    volumeM")


def test_a_manifest_is_patched_and_never_called_fixed(launch):
    command = launch("./pod.yaml", {"pod.yaml": PROBED.replace("name: llm", "name: vllm")}, 99999)
    path = Path(command.cwd, "pod.yaml")
    before = path.read_bytes()
    result = api.fix(command, Options(), Yes())
    assert (result.status, result.attempts) == ("not-fixed", [])
    assert {"service-sets-vllm-port", "probe-too-impatient"} < set(codes(result))
    assert any("unverified" in note for note in result.notes)
    assert codes(api.check(command)) == []
    find_run(result.run).undo()
    assert path.read_bytes() == before


def test_a_pod_with_several_ranks_needs_shared_memory(launch):
    pod = POD.replace("gpu: 1", "gpu: 2").replace("--max-model-len", "-tp, '2', --max-model-len")
    result = api.check(launch("./pod.yaml", {"pod.yaml": pod}))
    assert (result.status, codes(result)) == ("will-fail", ["shm-too-small"])
    assert "mountPath: /dev/shm" in result.edits


def test_a_refused_patch_is_not_written(launch):
    command = launch("./pod.yaml", {"pod.yaml": POD}, 99999)
    assert api.fix(command).status == "not-fixed"
    assert "99999" in Path(command.cwd, "pod.yaml").read_text()


def test_an_unknown_value_is_named_and_no_verdict_is_guessed(launch):
    result = api.check(launch("./s.sh", {"s.sh": f"{SERVE} --max-model-len $(longest)"}))
    assert (result.status, codes(result)) == ("unknown", [])
    assert "$(longest) in --max-model-len" in result.notes[0]
    fetched = api.check(
        launch("./s.sh", {"s.sh": "fetch --to ./new\n@vllm serve ./new --port @port"})
    )
    assert (fetched.status, codes(fetched)) == ("unknown", [])


def test_windows_line_ends_are_a_warning(launch):
    result = api.check(launch("./s.sh", {"s.sh": f"{SERVE} \\\r\n --seed 1\r\n"}))
    assert (result.status, codes(result)) == ("ok", ["script-line-ends"])


def test_every_launch_of_a_file_is_checked_and_one_can_be_chosen(launch):
    command = launch("./s.sh", {"s.sh": f"{SERVE} &\n{SERVE} --max-model-len 99999\n"})
    assert [finding.location.line for finding in api.check(command).findings] == [2]
    assert api.check(launch("./s.sh:1")).status == "ok"
    with pytest.raises(DoctorError, match="lines 1, 2; choose one"):
        api.fix(command)


@pytest.mark.parametrize("program", ["pkill", "/usr/bin/pkill", "rm -rf"])
def test_a_script_that_ends_processes_or_deletes_files_is_not_run_to_learn_from_it(launch, program):
    script = f"touch ran\n{program} no-such-program\n{SERVE} --max-model-len $(longest)"
    command = launch("./s.sh", {"s.sh": script})
    with pytest.raises(DoctorError, match="without knowing"):
        api.fix(command)
    assert not Path(command.cwd, "ran").exists()


def test_a_secret_beside_the_edit_is_masked(launch):
    script = f"{SERVE} \\\n --max-model-len @length \\\n --api-key \\\n open-sesame\n"
    script = script.replace("--api-key \\\n", "--api-key")
    assert "sesame" not in json.dumps(
        api.check(launch("./s.sh", {"s.sh": script}, 99999)).model_dump()
    )
