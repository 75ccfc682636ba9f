title: A script starts the engine at import time
family: distributed
affected: any
signatures:
  - 'attempt has been made to start a new process before the current process has finished its bootstrapping'
  - 'forgotten to use the proper idiom in the main module'
cause: Spawned workers import the script again, and it creates another engine each time.
fixes:
  - summary: Move the code that creates the engine under a main guard.
    kind: source
    safety: manual
    command: 'if __name__ == "__main__":'
  - summary: Or keep a single-GPU engine in the script's own process.
    kind: env
    safety: tradeoff
    env: {VLLM_ENABLE_V1_MULTIPROCESSING: '0'}
    command: export VLLM_ENABLE_V1_MULTIPROCESSING=0
    engines:
      - vllm
sources:
  - https://github.com/vllm-project/vllm/issues/5637
  - https://github.com/groundlight/r1_vlm/issues/59
example: |
  RuntimeError: An attempt has been made to start a new process before the current process has finished its bootstrapping phase.
