"""Charts and overlays, rendered by the real Helm and Kustomize."""

import os
from pathlib import Path

import pytest
import yaml

from load_doctor.tools.domain.change import EditArgs, EditLaunch
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.launchers.rewrite import Unwritable, changed_files
from tests.support.charts import PROGRAMS, VALUES, write_chart

TP_1 = EditArgs(add=["--tensor-parallel-size", "1"])


@pytest.fixture(autouse=True)
def programs(monkeypatch):
    monkeypatch.setenv("PATH", f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}")


@pytest.fixture
def chart(folder):
    return write_chart(folder.path / "chart")


@pytest.mark.parametrize("name", ["Chart.yaml", "values.yaml", "templates/engine.yaml"])
def test_any_file_of_a_chart_stands_for_it(folder, chart, name):
    form = folder.typed(str(chart / name))
    assert form.command.argv[2:5] == ["org/chat", "--tensor-parallel-size", "2"]
    assert (Path(form.launch.location.path).name, form.line) == ("values.yaml", 1)


@pytest.mark.parametrize(
    ("change", "old", "new"),
    [
        (TP_1, "shards: 2", "shards: 1"),
        (EditArgs(remove=["--tensor-parallel-size"]), "shards: 2", "shards: 1"),
        (EditLaunch(gpus=4), "cards: 2", "cards: 4"),
        (EditArgs(remove=["--swap-space"]), '  - --swap-space\n  - "4"\n', ""),
        (
            EditArgs(add=["--dtype", "half"]),
            "  - --seed=1\n",
            "  - --seed=1\n  - --dtype\n  - half\n",
        ),
    ],
)
def test_a_repair_lands_on_the_value_that_causes_it(folder, chart, change, old, new):
    form = folder.typed(str(chart / "Chart.yaml"))
    assert folder.repaired(form, change) == VALUES.replace(old, new)


def test_a_default_is_overridden_in_the_users_values(folder, chart):
    folder.write("prod.yaml", "model: org/large\n")
    form = folder.typed("helm", "upgrade", "--install", "llm", "./chart", "-f", "prod.yaml")
    assert yaml.safe_load(folder.repaired(form, TP_1)) == {
        "model": "org/large",
        "engine": {"shards": 1},
    }


def test_what_only_the_template_says_is_not_patched(folder, chart):
    with pytest.raises(Unwritable, match=r"no value in values.yaml .* --host"):
        folder.rewritten(folder.typed(str(chart / "Chart.yaml")), EditArgs(remove=["--host"]))


def test_a_chart_that_cannot_be_rendered_names_the_cause(folder, chart, monkeypatch):
    folder.write("chart/templates/bad.yaml", '{{ required "give a token" .Values.token }}')
    with pytest.raises(DoctorError, match=r"helm cannot render .*give a token"):
        folder.typed(str(chart / "Chart.yaml"))
    monkeypatch.setenv("PATH", "")
    with pytest.raises(DoctorError, match="helm is needed"):
        folder.typed(str(chart / "Chart.yaml"))


BASE = """\
apiVersion: v1
kind: Pod
metadata: {name: llm}
spec:
  containers:
  - {name: llm, image: vllm/vllm-openai, args: [org/chat, --tensor-parallel-size, "2"]}
"""
OVERLAY = """\
resources: [../base]
images: [{name: vllm/vllm-openai, newTag: v0.9.2}]
patches:
- target: {kind: Pod}
  patch: |-
    - {op: replace, path: /spec/containers/0/args/2, value: "8"}
"""


def test_an_overlay_is_patched_and_its_base_is_not(folder):
    folder.write("base/pod.yaml", BASE)
    folder.write("base/kustomization.yaml", "resources: [pod.yaml]\n")
    form = folder.form("prod/kustomization.yaml", OVERLAY)
    assert (form.command.argv[-1], form.site.image) == ("8", "vllm/vllm-openai:v0.9.2")
    assert changed_files(form, folder.rewritten(form, TP_1)) == {
        folder.path / "prod/kustomization.yaml": OVERLAY.replace('"8"', '"1"').encode()
    }


@pytest.mark.parametrize(
    "line", ["resources: [@]", "patches: [{path: @}]", "configMapGenerator: [{files: [@]}]"]
)
def test_a_remote_file_is_not_downloaded(folder, monkeypatch, line):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(DoctorError, match="nothing is downloaded"):
        folder.forms("kustomization.yaml", line.replace("@", "'https://example.invalid/a'"))


@pytest.mark.parametrize(
    "line",
    [
        '# {{ required "give a token" .Values.token }}',
        '{{ if not .Values.token }}{{ fail "give a token" }}{{ end }}',
        '# {{ include "dashboards.labels" . }}',
    ],
)
def test_a_chart_that_needs_more_is_read_in_part(folder, chart, line):
    (extra := chart / "templates/extra.yaml").write_text(line)
    form = folder.typed(str(chart / "Chart.yaml"))
    assert form.launch.partial
    assert form.command.argv[2:5] == ["org/chat", "--tensor-parallel-size", "2"]
    assert extra.read_text() == line


def test_a_dependency_in_a_nearby_folder_is_rendered(folder, chart):
    needs = "dependencies: [{name: llm, version: 1.0.0, repository: file://../chart}]"
    folder.write("app/values.yaml", "llm: {model: org/other}")
    form = folder.form("app/Chart.yaml", f"apiVersion: v2\nname: app\nversion: 1.0.0\n{needs}")
    assert (form.command.argv[2], form.launch.partial) == ("org/other", False)


def test_values_find_the_chart_that_has_their_keys(folder, chart):
    (folder.path / ".git").mkdir()
    form = folder.form("envs/prod.yaml", "cards: 4\nengine: {shards: 4}")
    assert (form.command.argv[4], form.gpus, form.launch.partial) == ("4", 4, True)
    assert folder.forms("envs/other.yaml", "cards: 4\nplayers: 2") == []


def test_an_overlay_with_a_remote_base_is_read_in_part(folder):
    pod = "kind: Pod\nspec: {containers: [{image: vllm/vllm-openai, args: [org/chat]}]}"
    folder.write("pod.yaml", pod)
    form = folder.form("kustomization.yaml", "resources: [pod.yaml, 'https://example.invalid/a']")
    assert (form.command.argv[2], form.launch.partial) == ("org/chat", True)


def test_values_that_are_not_here_leave_the_chart_in_doubt(folder, chart):
    folder.write("a.yaml", "model: org/a")
    assert not folder.typed("helm", "install", "x", "./chart", "-f", "a.yaml,a.yaml").launch.partial
    assert folder.typed("helm", "install", "x", "./chart", "-f", "absent.yaml").launch.partial


def test_values_prefer_the_chart_that_their_folder_is_named_after(folder, chart):
    (folder.path / ".git").mkdir()
    write_chart(folder.path / "another").joinpath("values.yaml").write_text(
        VALUES.replace("org/", "x/")
    )
    assert folder.form("envs/chart/prod.yaml", "cards: 4").command.argv[2] == "org/chat"
