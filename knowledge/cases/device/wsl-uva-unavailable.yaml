title: vLLM's model runner needs pinned memory, which is off under WSL
family: device
engines:
  - vllm
affected: any
signatures:
  - 'UVA is not available'
  - 'requires? (?:uva|pin(?:ned)? memory) \(pin memory\) support'
cause: The V2 model runner and CPU offloading need unified virtual addressing, and vLLM turns pinned
  memory off under WSL 2.
fixes:
  - summary: Turn pinned memory on; this needs a current WSL 2 kernel.
    kind: env
    safety: safe
    command: export VLLM_WSL2_ENABLE_PIN_MEMORY=1
    env:
      VLLM_WSL2_ENABLE_PIN_MEMORY: '1'
  - summary: Use the V1 model runner.
    kind: env
    safety: safe
    command: export VLLM_USE_V2_MODEL_RUNNER=0
    env:
      VLLM_USE_V2_MODEL_RUNNER: '0'
sources:
  - https://github.com/vllm-project/vllm/issues/47292
  - https://github.com/vllm-project/vllm/issues/54652
example: |
  RuntimeError: UVA is not available
