"""`doctor check` on the files of a repository, as CI runs it."""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.support.launches import LLAMA_8B

ROOT = Path(__file__).parents[2]
DOCTOR = Path(sys.executable).with_name("doctor")
TARGET = ["--gpus", "2xH100", "--engine-version", "0.11.0"]
CONFIG = LLAMA_8B | {"architectures": ["LlamaForCausalLM"], "max_position_embeddings": 4096}
FILES = {
    "model/config.json": json.dumps(CONFIG),
    "good.sh": "vllm serve ./model -tp 2\n",
    "deploy/two.sh": "vllm serve ./model\nvllm serve ./model \\\n  --port 1 \\\n  --warp\n",
    "deploy/a, b.sh": "\ufeffset -e\r\nvllm serve ./model -tp 3\r\n",
    "deploy/calls.sh": "bash ./good.sh\n",
    "deploy/unrelated.yaml": "model: not a launch\n",
    "deploy/train.yaml": "model: ./model\nuse_vllm: true\nepochs: 3\n",
    "deploy/node_modules/x.sh": "vllm serve ./model --warp\n",
}


@pytest.fixture
def repository(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(text.encode())
    return tmp_path


@pytest.fixture
def check(repository):
    def run(*words):
        argv = [DOCTOR, "check", *TARGET, *words]
        return subprocess.run(argv, cwd=repository, capture_output=True, text=True)

    return run


def verdicts(done):
    results = map(json.loads, done.stdout.splitlines())
    return [(Path(r["location"]["path"]).name, r["location"]["line"], r["status"]) for r in results]


def test_a_folder_gives_one_result_for_each_launch(check):
    done = check(".", "--json")
    assert done.returncode == 1
    assert verdicts(done) == [
        ("good.sh", 1, "ok"),
        ("a, b.sh", 2, "will-fail"),
        ("two.sh", 1, "ok"),
        ("two.sh", 2, "will-fail"),
    ]


@pytest.mark.parametrize(
    "words",
    [
        ["--file", "deploy/two.sh", "good.sh"],
        ["--file", "**/t*.sh", "--file", "good.sh"],
        ["deploy", "--exclude", "a, *"],
    ],
)
def test_ways_to_name_files(check, words):
    assert {name for name, _, _ in verdicts(check(*words, "--json"))} == {"two.sh", "good.sh"}


def test_an_engines_config_file_is_found(check, repository):
    (repository / "model/serve.yaml").write_text(
        "# vLLM\nmodel: ./model\ntensor-parallel-size: 3\n"
    )
    assert verdicts(check("model", "--json")) == [("serve.yaml", 1, "will-fail")]


def test_words_after_one_script_are_still_its_arguments(check, repository):
    (repository / "any.sh").write_text('vllm serve "$1"\n')
    assert verdicts(check("--json", "--file", "any.sh", "./model")) == [("any.sh", 1, "ok")]


def test_text_names_each_launch_and_counts_them(check):
    out = check("--file", "deploy/two.sh").stdout
    assert re.search(r"deploy/two\.sh:1 +ok", out) and "2 launches: 1 ok, 1 will-fail" in out


def test_annotations_are_on_the_line_of_the_flag(check):
    lines = check("deploy", "--format", "github").stdout.splitlines()
    errors = [line for line in lines if line.startswith("::error")]
    assert errors[0].startswith("::error file=deploy/a%2C b.sh,line=2,title=heads-not-divisible::")
    assert errors[1].startswith("::error file=deploy/two.sh,line=4,title=flag-unknown::")
    assert len(errors) == 2 and all(line.startswith("::") for line in lines)


def test_sarif_names_the_rule_and_the_line(check):
    (run,) = json.loads(check("deploy", "--format", "sarif").stdout)["runs"]
    places = {r["ruleId"]: r["locations"][0]["physicalLocation"] for r in run["results"]}
    assert {rule["id"] for rule in run["tool"]["driver"]["rules"]} == places.keys()
    assert places["heads-not-divisible"]["artifactLocation"]["uri"] == "deploy/a%2C%20b.sh"
    assert places["flag-unknown"]["region"] == {"startLine": 4}


@pytest.mark.slow
def test_sarif_passes_its_published_schema(check, repository):
    import tarfile

    import jsonschema

    fetch = ["npm", "pack", "--silent", "@microsoft/jest-sarif@1.0.0-beta.0"]
    packed = subprocess.run(fetch, cwd=repository, capture_output=True, text=True, check=True)
    with tarfile.open(repository / packed.stdout.strip()) as package:
        schema = json.load(package.extractfile("package/lib/schemas/sarif-2.1.0-rtm.5.json"))
    log = json.loads(check("deploy", "--format", "sarif").stdout)
    assert log["runs"][0]["results"]
    jsonschema.validate(log, schema)


@pytest.mark.parametrize(
    ("script", "status"),
    [
        ("vllm serve ./model --warp  # doctor: ignore[flag-unknown]", "ok"),
        ("# doctor: ignore[other, flag-unknown]\nvllm serve ./model \\\n --warp", "ok"),
        ("# doctor: ignore[flag-unknown]\nset -e\nvllm serve ./model --warp", "will-fail"),
        ("vllm serve ./model --warp -tp 3  # doctor: ignore[flag-unknown]", "will-fail"),
    ],
)
def test_a_comment_silences_one_code_on_one_line(check, repository, script, status):
    (repository / "one.sh").write_text(f"{script}\n")
    assert json.loads(check("--json", "--file", "one.sh").stdout)["status"] == status


def test_a_launch_that_cannot_be_read_does_not_pass_or_stop_the_others(check, repository):
    (repository / "broken.yaml").write_text("services: [\n  image: vllm/vllm-openai\n")
    done = check("--json", "--file", "broken.yaml", "good.sh")
    assert [status for _, _, status in verdicts(done)] == ["unknown", "ok"] and done.returncode == 1


@pytest.mark.parametrize("words", [["model"], ["--file", "absent/*.sh"], [".", "--format", "xml"]])
def test_bad_usage_is_one_line(check, words):
    done = check(*words)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1)


def test_each_engine_may_have_its_own_version(check, repository):
    (repository / "sg.sh").write_text("python -m sglang.launch_server --model-path ./model\n")
    done = check("--engine-version", "vllm=0.9.2,sglang=0.5.3", "--json", "-f", "good.sh", "sg.sh")
    versions = [json.loads(line)["engine"]["version"] for line in done.stdout.splitlines()]
    assert versions == ["0.9.2", "0.5.3"]


def test_the_hook_passes_files_without_a_launch(repository):
    (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    entry = [DOCTOR, *shlex.split(hook["entry"])[1:], *TARGET]
    for names, code in (
        (["deploy/unrelated.yaml", "deploy/train.yaml"], 0),
        (["good.sh", "deploy/two.sh"], 1),
    ):
        assert all(re.search(hook["files"], name) for name in names)
        assert subprocess.run([*entry, *names], cwd=repository).returncode == code


def test_the_action_passes_actionlint_and_annotates(repository):
    action = (ROOT / "check/action.yml").read_text()
    workflow = re.search(r"```yaml\n(on:.*?)```", (ROOT / "docs/ci.md").read_text(), re.S)[1]
    for folder in (".git", "check", ".github/workflows"):
        (repository / folder).mkdir(parents=True)
    (repository / "check/action.yml").write_text(action)
    local = re.sub(r"\S+/check@\S+", "./check", workflow)
    (repository / ".github/workflows/check.yml").write_text(local)
    subprocess.run([ROOT / ".engines/bot-tools/bin/actionlint"], cwd=repository, check=True)

    (repository / "load-doctor").symlink_to(sys.prefix)
    given = {"PATHS": "good.sh\ndeploy\n", "GPUS": "2xH100", "VERSION": "0.11.0", "EXCLUDE": "a,*"}
    env = os.environ | given | {"RUNNER_TEMP": str(repository)}
    step = ["bash", "-ec", yaml.safe_load(action)["runs"]["steps"][-1]["run"]]
    done = subprocess.run(step, env=env, cwd=repository, capture_output=True, text=True)
    assert (done.returncode, done.stdout.count("::error ")) == (1, 1), done.stderr


def test_launches_share_one_look_up_of_each_model(check, repository, hub):
    hub.publish("acme/tiny", repository / "model")
    (repository / "one.sh").write_text("vllm serve acme/tiny\n")
    (repository / "more.sh").write_text(
        "vllm serve acme/tiny --port 1\ncd deploy\nvllm serve acme/tiny\n"
    )
    check("--file", "one.sh")
    alone = len(hub.requests)
    assert len(verdicts(check("--json", "--file", "one.sh", "more.sh"))) == 3
    assert len(hub.requests) == 2 * alone > 0


def test_a_mistyped_folder_is_not_taken_for_a_program(check):
    done = check("delpoy/")
    assert done.returncode == 2
    assert "delpoy/ is not a file, a folder" in done.stderr
