"""Launches that cannot be followed from their start, and text that only looks like one."""

import pytest

from load_doctor.agent.api import Command, DoctorError, check, check_files, fix

VLLM, SGLANG = "vllm serve org/m", "python3 -m sglang.launch_server --model-path org/m"
UNIT = "cat > llm.service <<EOF\n[Service]\nExecStart=/opt/bin/vllm serve org/m \\\n  -tp 2\nEOF\n"
TEMPLATE = """
    kind: Deployment
    spec:
      {{- if .Values.enabled }}
      containers:
        - name: llm
          image: vllm/vllm-openai:v0.11.2
          args:
            - org/m
            {{- if .Values.eager }}
            - "--enforce-eager"
            {{- end }}
      {{- end }}
"""


@pytest.mark.parametrize(
    ("name", "text", "command"),
    [
        ("a.sh", "$(find_python) -m sglang.launch_server --model-path org/m", SGLANG),
        ("a.sh", '"$VLLM_BIN" serve org/m', VLLM),
        ("a.sh", '"$BIN" -m a.gguf -ngl 9', "llama-server -m a.gguf -ngl 9"),
        ("a.sh", "nsys profile -o out vllm serve org/m", VLLM),
        ("a.sh", 'M=org/m\nssh node1 "cd /srv && vllm serve $M > log"', VLLM),
        ("a.sh", "docker exec -d box vllm serve org/m", VLLM),
        ("a.sh", "python -m dynamo.vllm --model org/m --its-own 1", "vllm serve --model org/m"),
        ("a.sh", 'start() {\n  vllm serve org/m &\n}\n"$@"', VLLM),
        ("a.sh", UNIT, f"{VLLM} -tp 2"),
        ("a.sh", "nohup ollama serve &", "ollama serve --FROM (unnamed)"),
        ("a.yml", "services: {a: {image: ollama/ollama}}", "ollama serve --FROM (unnamed)"),
        ("a.yml", "services: {a: {image: me/vllm-tuned:1}}", "vllm serve (unnamed)"),
        ("a.yml", "jobs:\n  a:\n    cmd: >\n      llama-server\n      -m a", "llama-server -m a"),
        ("a.yml", "llm:\n  image: {repository: vllm/vllm-openai}\n  extraArgs: [org/m]", VLLM),
        ("a.yml", "llm: {image: vllm/vllm-openai, command: --model org/m}", "--model org/m"),
        ("a.yml", TEMPLATE, f"{VLLM} --enforce-eager"),
        ("a.py", "M = 'org/m'\nPopen(['vllm', 'serve', M])", VLLM),
        ("a.py", "F = ['-tp', '2']\nPopen(['vllm', 'serve', 'org/m'] + F)", f"{VLLM} -tp 2"),
        ("a.py", "M = 'org/m'\nos.system(f'vllm serve {M} &')", VLLM),
        ("a.py", "from vllm import AsyncEngineArgs as A\nA(model='org/m')", "--model org/m"),
    ],
)
def test_finds_the_command(folder, name, text, command):
    form = folder.form(name, text)
    assert " ".join(form.launch.argv).endswith(command)
    assert form.launch.partial
    assert any(unknown.matters for unknown in form.unknown)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.sh", 'pkill -f "vllm serve org/m"\npgrep -f "ollama serve"'),
        ("a.sh", 'echo "vllm serve org/m"\nlog_info "ollama serve"\n# vllm serve org/m'),
        ("a.sh", "cat <<EOF\nFirst start vllm serve with a model.\nEOF"),
        ("a.sh", 'journalctl -u llama-server -f\n"$LLAMA_SERVER" --version'),
        ("a.sh", '"$LLAMA_BENCH" -m a.gguf -ngl 9'),
        ("a.yml", "services: {a: {image: me/ollama-webui}, b: {image: me/vllm-router}}"),
        ("a.yml", "services: {a: {image: me/vllm-tuned, command: sleep infinity}}"),
        ("a.txt", "{{a}}" * 50 + " 'is not vllm serve org/m'"),
        ("a.txt", "a=$(b) " * 40 + "echo then vllm serve org/m"),
        ("a.yml", "description: vllm serve org/m"),
        ("a.yml", "llm: {enabled: false, image: {repository: vllm/vllm-openai}}"),
        ("a.py", "'''\nvllm serve org/m\n'''\nprint('ollama serve')\nx = ['llama-server', 'b']"),
    ],
)
def test_a_mention_is_no_launch(folder, name, text):
    assert folder.forms(name, text) == []


def test_a_whole_launch_takes_precedence(folder):
    form = folder.form("a.sh", "ollama serve &\nvllm serve org/m")
    assert form.launch.argv == VLLM.split()
    assert not form.launch.partial


@pytest.mark.parametrize(
    "text",
    [
        'CMD=(vllm serve org/m)\nif has_gpu; then CMD+=(-tp 2); fi\n"${CMD[@]}"',
        'CMD="vllm serve org/m"\nif has_gpu; then CMD="$CMD -tp 2"; fi\n$CMD',
        'CMD="vllm serve org/m"\nif has_gpu; then CMD+=" -tp 2"; fi\neval "$CMD"',
    ],
)
def test_a_command_that_a_branch_extends_keeps_its_start(folder, text):
    form = folder.form("a.sh", text)
    assert form.command.argv == VLLM.split()
    assert form.has_unknown_flags


def test_a_command_that_a_branch_replaces_does_not(folder):
    text = 'CMD=(vllm serve org/m)\nif has_gpu; then CMD=(sleep 1 2); fi\n"${CMD[@]}"'
    assert folder.form("a.sh", text).launch.partial


def test_a_script_is_found_in_the_project(folder):
    unit = "[Service]\nExecStart=/opt/llm/bin/serve.sh org/m"
    folder.write("one/serve.sh", 'vllm serve "$1"')
    assert folder.form("llm.service", unit).launch.argv == VLLM.split()


def test_but_not_if_it_could_be_either_of_two(folder):
    for name in ("one", "two"):
        folder.write(f"{name}/serve.sh", 'vllm serve "$1"')
    assert folder.forms("llm.service", "[Service]\nExecStart=/opt/llm/bin/serve.sh org/m") == []


def test_an_imported_module_is_read(folder):
    folder.write("app/engine.py", "from vllm import LLM\nllm = LLM('org/m')")
    for module in ("engine", "app.engine"):
        assert folder.form("app/main.py", f"import os\nfrom {module} import llm").launch.partial


def test_a_tab_may_end_a_line_of_yaml(folder):
    text = "services:\n  a:\n    image: vllm/vllm-openai\t\n    command: org/m\t# the model"
    assert folder.form("a.yml", text).launch.argv == VLLM.split()


def test_a_fault_is_only_a_warning(folder):
    run = "docker run --gpus all vllm/vllm-openai:v0.11.2 org/m --no-such-flag"
    whole, part = folder.write("a.sh", run), folder.write("b.sh", f"retry 3 {run}")
    assert check(Command(argv=[str(whole)])).status == "will-fail"
    result = check(Command(argv=[str(part)]))
    assert result.status == "unknown"
    assert [(f.code, f.severity) for f in result.findings] == [("flag-unknown", "warning")]


def test_only_a_named_file_is_read_in_part(folder):
    path = folder.write("compose.yaml", "services: {a: {image: ollama/ollama, ports: [11434]}}")
    assert [(r.status, r.findings) for r in check_files([str(path)])] == [("unknown", [])]
    assert list(check_files([str(folder.path)])) == []
    with pytest.raises(DoctorError, match="cannot repair this launch without knowing the model"):
        fix(Command(argv=[str(path)]))


def test_a_launch_that_is_left_out_is_named(folder):
    [result] = check_files([str(folder.write("a.sh", f"{VLLM}\nssh other {VLLM}"))])
    assert "Not checked, since it cannot be followed: a.sh:2." in result.notes


def test_a_script_without_a_suffix_is_found_in_the_project(folder):
    folder.write("bin/serve", f"#!/bin/sh\n{VLLM}")
    assert folder.form("a.service", "[Service]\nExecStart=/opt/serve").launch.argv == VLLM.split()


def test_an_image_name_alone_gives_way_to_a_command(folder):
    services = "services: {a: {image: me/vllm-ui2}, b: {image: x, command: 'retry 3 @'}}"
    assert folder.form("a.yml", services.replace("@", f"{VLLM} -tp 2")).launch.argv[-1] == "2"
