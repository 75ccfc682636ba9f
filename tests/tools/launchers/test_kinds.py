import pytest
import yaml

from load_doctor.tools.domain.change import EditArgs, EditLaunch
from load_doctor.tools.launchers.rewrite import Unwritable

TP_1 = EditArgs(add=["--tensor-parallel-size", "1"])
GROUP = """\
kind: LeaderWorkerSet
spec:
  replicas: 5
  leaderWorkerTemplate:
    size: 2
    workerTemplate:
      spec:
        containers:
        - image: vllm/vllm-openai
          args: [org/chat, -tp, "4", -pp, $(LWS_GROUP_SIZE)]
          resources: {limits: {nvidia.com/gpu: 4}}
"""
KSERVE = """\
kind: ClusterServingRuntime
metadata: {name: engine}
spec:
  containers:
  - command: [vllm, serve, /mnt/models]
    resources: {limits: {nvidia.com/gpu: 1}}
---
kind: InferenceService
spec:
  predictor:
    model:
      runtime: engine
      storageUri: hf://org/chat
      args: [--tensor-parallel-size, "2"]
      resources: {limits: {nvidia.com/gpu: 4}}
"""
HUGGING_FACE = """\
kind: InferenceService
spec:
  predictor:
    model:
      modelFormat: {name: huggingface}
      args: [--model_name, chat, --model_id=org/chat, --tensor-parallel-size, "2"]
      resources: {limits: {nvidia.com/gpu: 4}}
"""
LLM_SERVICE = """\
kind: LLMInferenceService
spec:
  model: {uri: "hf://org/chat"}
  template:
    containers:
    - name: main
      env: [{name: VLLM_ADDITIONAL_ARGS, value: --tensor-parallel-size 2}]
      resources: {limits: {nvidia.com/gpu: 4}}
"""
RAY = """\
kind: RayService
spec:
  serveConfigV2: |
    applications:
    - args:
        llm_configs:
        - model_loading_config: {model_id: chat, model_source: org/chat}
          engine_kwargs:
            tensor_parallel_size: 2
  rayClusterConfig:
    workerGroupSpecs:
    - replicas: 1
      maxReplicas: 4
      template: {spec: {containers: [{resources: {limits: {nvidia.com/gpu: 1}}}]}}
"""
RUNTIME = """\
kind: VLLMRuntime
spec:
  model: {modelURL: org/chat, toolCallParser: ""}
  vllmConfig: {tensorParallelSize: 2}
  deploymentConfig: {resources: {gpu: "4"}}
"""
STACK = """\
servingEngineSpec:
  modelSpec:
  - modelURL: org/chat
    requestGPU: 4
    vllmConfig:
      tensorParallelSize: 2  # one for each card
"""
LLM_D = """\
modelArtifacts: {uri: "hf://org/chat"}
decode:
  parallelism: {tensor: 2}
  containers:
  - modelCommand: vllmServe
    resources: {limits: {nvidia.com/gpu: 4}}
prefill: {create: false, containers: [{modelCommand: vllmServe}]}
"""


@pytest.mark.parametrize("text", [KSERVE, HUGGING_FACE, LLM_SERVICE, RAY, RUNTIME, STACK, LLM_D])
def test_each_kind_gives_its_model_flags_and_gpus_and_is_patched_in_place(folder, text):
    form = folder.form("llm.yaml", text)
    *_, model, flag, value = form.command.argv
    assert form.hub_id(model) or model.removeprefix("--model=") == "org/chat"
    assert (flag.replace("_", "-"), value) == ("--tensor-parallel-size", "2")
    assert (form.gpus, form.site.shm) == (4, None)
    assert folder.repaired(form, TP_1) == "1".join(text.rsplit("2", 1))
    added = folder.form("llm.yaml", folder.repaired(form, EditArgs(add=["--seed", "7"])))
    assert " --seed 7" in " ".join(added.command.argv)


def test_a_new_flag_becomes_the_charts_own_setting_if_it_has_one(folder):
    flags = EditArgs(add=["--max-model-len", "512", "--enforce-eager"])
    values = yaml.safe_load(folder.repaired(folder.form("v.yaml", STACK), flags))
    assert values["servingEngineSpec"]["modelSpec"][0]["vllmConfig"] == {
        "tensorParallelSize": 2,
        "maxModelLen": 512,
        "extraArgs": ["--enforce-eager"],
    }


def test_a_group_pools_its_pods_and_grows_by_its_size(folder):
    form = folder.form("lws.yaml", GROUP)
    assert (form.gpus, form.command.argv[-1]) == (8, "2")
    fixed = folder.form("lws.yaml", GROUP.replace("$(LWS_GROUP_SIZE)", '"3"'))
    assert "    size: 3\n" in folder.repaired(fixed, EditLaunch(machines=3))


def test_gpus_that_cannot_be_edited_are_not_reported_as_edited(folder):
    with pytest.raises(Unwritable):
        folder.rewritten(folder.form("ray.yaml", RAY), EditLaunch(gpus=8))


def test_nothing_is_assumed_of_an_unknown_kind(folder):
    site = folder.form("x.yaml", GROUP.replace("LeaderWorkerSet", "Fleet")).site
    assert (site.gpus, site.shm) == (None, None)


def test_a_command_is_found_in_a_file_of_no_known_format(folder):
    form = folder.form("job.yaml", "tasks:\n- command: [sh, -c]\n  arguments: [vllm serve m]\n")
    assert (form.command.argv, form.elsewhere, form.gpus) == (["vllm", "serve", "m"], True, None)


POD = """\
kind: ConfigMap
metadata: {name: scripts}
data:
  start.sh: |
    exec vllm serve /weights/chat --tensor-parallel-size 2
---
kind: Pod
spec:
  initContainers:
  - command: [sh, -c, "pip install huggingface_hub && hf download $REPO --local-dir /out/chat"]
    env: [{name: REPO, value: org/chat}]
    volumeMounts: [{name: weights, mountPath: /out}]
  containers:
  - command: [bash, /scripts/start.sh]
    resources: {limits: {nvidia.com/mig-3g.40gb: 2}}
    volumeMounts: [{name: weights, mountPath: /weights}, {name: scripts, mountPath: /scripts}]
  volumes: [{name: weights, emptyDir: {}}, {name: scripts, configMap: {name: scripts}}]
"""


def test_a_mounted_script_an_init_containers_download_and_mig_slices(folder):
    form = folder.form("pod.yaml", POD)
    assert (form.hub_id("/weights/chat"), form.site.gpu_model) == ("org/chat", "40gb")
    assert folder.repaired(form, TP_1) == POD.replace("size 2", "size 1")


@pytest.mark.parametrize(("env", "unknown"), [("[]", True), ("[{name: N, value: '2'}]", False)])
def test_a_placeholder_is_unknown_unless_it_is_a_variable_that_nothing_expands(
    folder, env, unknown
):
    container = f"{{image: vllm/vllm-openai, args: [m, -tp, '${{N}}'], env: {env}}}"
    form = folder.form("pod.yaml", f"kind: Pod\nspec: {{containers: [{container}]}}")
    assert form.has_unknown_flags is unknown
