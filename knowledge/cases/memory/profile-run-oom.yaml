title: The warm-up batch does not fit beside the weights
family: memory
engines:
  - vllm
affected: any
signatures:
  - '(?:CUDA|HIP|NPU|XPU|MUSA) out of memory'
  - '(?:CUDA|HIP|ROCm|Triton)(?: runtime)? error:? (?:\[\w+\]:? |\d+ at \S{1,200} )?out of memory'
  - 'torch\.(?:cuda\.)?OutOfMemoryError'
context:
  - 'in (?:profile_run|determine_num_available_blocks|profile_num_available_blocks|determine_available_memory)\b'
captures:
  - 'Tried to allocate (?P<asked>[\d.]+ [KMG]iB)'
  - 'total capaci?ty of (?P<total>[\d.]+ GiB) of which (?P<free>[\d.]+ \w+) is free'
cause: >-
  The weights fit, but the trial batch that measures peak memory does not. Its size follows the context
  length and the batch limits.{% if asked and free %} It asked for {{ asked }} with {{ free }} of {{ total
  }} free.{% endif %}
fixes:
  - summary: >-
      Lower --max-model-len, --max-num-batched-tokens and --max-num-seqs, which size the trial batch.
    kind: args
    safety: tradeoff
    command: --max-model-len 4096 --max-num-seqs 16
    args:
      --max-model-len: '4096'
      --max-num-seqs: '16'
    gives_up: context
  - summary: >-
      Spread the model over more GPUs with a larger {{ flag("tp") }}, use a GPU with more memory, or serve
      a quantized (AWQ, GPTQ, FP8) or smaller checkpoint.
    kind: hardware
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/8879
example: |2
    File "vllm/worker/model_runner.py", line 1300, in profile_run
  torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 7.00 GiB.
