# What each Kubernetes kind, or each well-known chart's values, adds to a pod's containers.
# The fields are explained in kinds.py. An object of a kind that is not listed is searched for pod
# templates, and nothing is assumed about its size or about what its operator adds.

- kind: Pod|Deployment|StatefulSet|DaemonSet|ReplicaSet|Job|CronJob|DeploymentConfig|Rollout
  complete: true
  machines: =1

- kind: LeaderWorkerSet
  complete: true
  machines: leaderWorkerTemplate.size|=1
  variables:
    LWS_GROUP_SIZE: leaderWorkerTemplate.size|=1
    LWS_LEADER_ADDRESS: =leader
    # Every worker has the same command, so the second pod stands for all of them.
    LWS_WORKER_INDEX: =1

- kind: InferenceService
  each: spec.predictor.model
  runtime: runtime
  when: {modelFormat.name: (?i)vllm|huggingface}
  unless: {args: 'backend[^a-z]+huggingface|--task'}
  program: vllm serve
  model: =/mnt/models
  storage: storageUri
  own_flags: {--model_id: --model, --model_dir: --model, --model_revision: --revision, --max_length: --max-model-len, --model_name: null, --backend: null, --http_port: null}
  machines: =1
  several_machines_if: workerSpec
- kind: InferenceService
  storage: storageUri
  machines: =1
  several_machines_if: workerSpec

- &llm-service
  kind: LLMInferenceService
  each: spec.template.containers.*
  when: {name: ^main$}
  program: vllm serve
  model: =/mnt/models
  storage: spec.model.uri
  flags: {--tensor-parallel-size: spec.parallelism.tensor}
  flags_variable: VLLM_ADDITIONAL_ARGS
  machines: =1
  several_machines_if: spec.worker|spec.baseRefs
- <<: *llm-service
  each: spec.prefill.template.containers.*
  flags: {--tensor-parallel-size: spec.prefill.parallelism.tensor}
  several_machines_if: spec.prefill.worker|spec.baseRefs
- <<: *llm-service
  each: spec.model
  when: {}
  unless: {spec.template.containers: .}
  args: null

- &ray-serve
  kind: RayService
  each: spec.serveConfigV2.applications.*.args.llm_configs.*
  program: vllm serve
  model: model_loading_config.model_source.bucket_uri|model_loading_config.model_source|model_loading_config.model_id
  keywords: engine_kwargs
  args: null
  env: runtime_env.env_vars
  gpu_model: accelerator_type
  ray_cluster: spec.rayClusterConfig
- kind: RayService
- <<: *ray-serve
  kind: null
  key: applications
  each: applications.*.args.llm_configs.*

- kind: VLLMRuntime
  each: spec
  program: vllm serve
  model: model.modelURL
  flags:
    --max-model-len: model.maxModelLen
    --dtype: model.dtype
    --max-num-seqs: model.maxNumSeqs
    --enable-lora: model.enableLoRA
    --enable-auto-tool-choice: model.enableTool
    --tool-call-parser: model.toolCallParser
    --tensor-parallel-size: vllmConfig.tensorParallelSize
    --gpu-memory-utilization: vllmConfig.gpuMemoryUtilization
    --enable-prefix-caching: vllmConfig.enablePrefixCaching
    --enable-chunked-prefill: vllmConfig.enableChunkedPrefill
    --max-loras: vllmConfig.maxLoras
  args: vllmConfig.extraArgs
  env: vllmConfig.env
  image: [deploymentConfig.image.name]
  gpus: deploymentConfig.resources.gpu
  gpu_model: deploymentConfig.resources.gpuType
  shm: deploymentConfig.shmSize
  machines: =1

# KubeAI
- kind: Model
  each: spec
  when: {engine: ^VLLM$}
  program: vllm serve
  model: url

# Kthena
- kind: ModelBooster
  each: spec.backend.workers.*
  when: {backend.type: ^vLLM, config: .}
  program: vllm serve
  model: modelURI
  keywords: config
  args: null

# The values of the vLLM production stack's chart
- key: servingEngineSpec
  each: servingEngineSpec.modelSpec.*
  when: {modelURL: .}
  unless: {enabled: "false"}
  program: vllm serve
  model: modelURL
  flags:
    --revision: modelRevision
    --enable-lora: enableLoRA
    --enable-auto-tool-choice: enableTool
    --tool-call-parser: toolCallParser
    --max-model-len: vllmConfig.maxModelLen
    --dtype: vllmConfig.dtype
    --tensor-parallel-size: vllmConfig.tensorParallelSize
    --max-num-seqs: vllmConfig.maxNumSeqs
    --gpu-memory-utilization: vllmConfig.gpuMemoryUtilization
    --enable-prefix-caching: vllmConfig.enablePrefixCaching
    --enable-chunked-prefill: vllmConfig.enableChunkedPrefill
    --max-loras: vllmConfig.maxLoras
    --runner: vllmConfig.runner
    --convert: vllmConfig.convert
  args: vllmConfig.extraArgs
  image: [repository, tag]
  gpus: requestGPU
  gpu_model: requestGPUType
  shm: shmSize
  machines: =1
  several_machines_if: raySpec

# The values of llm-d's modelservice chart
- key: decode|prefill
  each: decode|prefill.containers.*
  when: {modelCommand|command: .}
  unless: {create: "false", image: inference-sim}
  program: vllm serve
  model: modelArtifacts.uri
  flags:
    --tensor-parallel-size: parallelism.tensor
    --data-parallel-size: parallelism.data
    --data-parallel-size-local: parallelism.dataLocal
  variables:
    TP_SIZE: parallelism.tensor|=1
    DP_SIZE: parallelism.data|=1
    DP_SIZE_LOCAL: parallelism.dataLocal|=1
  machines: =1
  several_machines_if: multinode
