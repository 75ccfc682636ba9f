"""A small Helm chart whose values are not named after the engine's flags."""

from pathlib import Path

PROGRAMS = Path(__file__).parents[2] / ".engines/helm/bin"
VALUES = """\
model: org/chat
replicas: 2
cards: 2
engine:
  shards: 2  # one for each card
  window: 2048
extraArgs:
  - --swap-space
  - "4"
  - --seed=1
"""
TEMPLATE = """\
apiVersion: apps/v1
kind: Deployment
metadata: {name: {{ .Release.Name }}}
spec:
  replicas: {{ .Values.replicas }}
  template:
    spec:
      hostIPC: true
      containers:
      - name: engine
        image: vllm/vllm-openai:v0.33.0
        args:
        - {{ .Values.model }}
        - --tensor-parallel-size
        - {{ .Values.engine.shards | quote }}
        - --max-model-len={{ .Values.engine.window }}
        - --host=0.0.0.0
        {{- toYaml .Values.extraArgs | nindent 8 }}
        resources: {limits: {nvidia.com/gpu: {{ .Values.cards }}}}
        volumeMounts: [{name: models, mountPath: {{ dir .Values.model }}}]
      volumes: [{name: models, hostPath: {path: {{ dir .Values.model }}}}]
"""
CHART = """\
apiVersion: v2
name: llm
version: 1.0.0
dependencies: [{name: dashboards, version: 1.0.0, condition: dashboards.enabled}]
"""


def write_chart(folder, values=VALUES):
    (folder / "templates").mkdir(parents=True)
    for name, text in {
        "Chart.yaml": CHART,
        "values.yaml": values,
        "templates/engine.yaml": TEMPLATE,
    }.items():
        (folder / name).write_text(text)
    return folder
