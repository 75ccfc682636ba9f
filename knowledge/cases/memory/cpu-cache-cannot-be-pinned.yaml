title: The host refuses to pin the CPU cache
family: memory
engines: [vllm]
affected: vllm<0.11.0
signatures:
  - 'CUDA error: (?:invalid argument|OS call failed or operation not supported)'
context:
  - 'allocate_cpu_cache|num_cpu_blocks, \W?cpu|pin_memory=|# CPU blocks: [1-9]'
unless:
  - 'Capturing (?:the model|cuda ?graph)|in (?:capture_model|execute_model|forward)\b'
confidence: possible
cause: The error comes where vLLM allocates its swap space in page-locked host memory, 4 GiB for each GPU by default. Some hosts and virtual machines refuse that much.
fixes:
  - summary: Lower --swap-space (swap_space in Python), or set it to 0; preempted requests are then recomputed.
    kind: args
    safety: tradeoff
    command: --swap-space 0
    args:
      --swap-space: '0'
  - summary: Free host RAM or raise the container's memory limit, and lift the limit on locked memory (ulimit -l unlimited).
    kind: hardware
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/13270
  - https://github.com/vllm-project/vllm/issues/1054
example: |
  INFO 02-03 09:00:00 llm_engine.py:357] # GPU blocks: 900, # CPU blocks: 512
  RuntimeError: CUDA error: invalid argument
