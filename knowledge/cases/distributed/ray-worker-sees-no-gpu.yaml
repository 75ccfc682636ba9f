title: A Ray actor was given no GPU
family: distributed
affected: any
signatures:
  - 'No CUDA GPUs are available'
  - 'CUDA_VISIBLE_DEVICES is set to empty string'
context:
  - 'ray::|RayWorker|ServeReplica|ray[/.](?:serve|actor|_private)|ray_distributed_executor'
cause: Ray empties CUDA_VISIBLE_DEVICES in an actor that asked for no GPU, and the engine was created in
  such an actor.
fixes:
  - summary: Give the actor its GPUs (num_gpus, or a placement group with GPU bundles and
      distributed_executor_backend="ray"), or delete CUDA_VISIBLE_DEVICES from os.environ inside it
      first.
    kind: source
    safety: manual
  - summary: Or keep Ray from setting the variable, and upgrade vLLM.
    kind: env
    safety: tradeoff
    env: {RAY_EXPERIMENTAL_NOSET_CUDA_VISIBLE_DEVICES: '1'}
    command: export RAY_EXPERIMENTAL_NOSET_CUDA_VISIBLE_DEVICES=1
sources:
  - https://github.com/vllm-project/vllm/issues/6896
  - https://github.com/vllm-project/vllm/issues/14456
example: |
  ray::Predictor.__init__() (pid=412, ip=10.0.0.5)
  RuntimeError: No CUDA GPUs are available
