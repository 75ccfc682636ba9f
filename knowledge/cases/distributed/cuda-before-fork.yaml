title: CUDA was initialized before the workers were forked
family: distributed
affected: any
signatures:
  - 'Cannot re-initialize (?:CUDA|XPU|NPU) in forked subprocess'
cause: The parent process touched the GPU, and a forked child cannot use it afterwards.
fixes:
  - summary: Start the workers by spawn; a script then needs an if __name__ == "__main__" guard.
    kind: env
    safety: safe
    command: export VLLM_WORKER_MULTIPROC_METHOD=spawn
    env:
      VLLM_WORKER_MULTIPROC_METHOD: 'spawn'
  - summary: Or make no torch.cuda call, and import nothing that does, before the engine is created.
    kind: source
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/7151
  - https://github.com/vllm-project/vllm/issues/8893
example: |
  RuntimeError: Cannot re-initialize CUDA in forked subprocess. To use CUDA with multiprocessing, you must use the 'spawn' start method
