title: Repacking the weights needs room for a second copy
family: memory
affected: any
signatures:
  - '(?:CUDA|HIP|NPU|XPU|MUSA) out of memory'
  - '(?:CUDA|HIP|ROCm|Triton)(?: runtime)? error:? (?:\[\w+\]:? |\d+ at \S{1,200} )?out of memory'
  - 'torch\.(?:cuda\.)?OutOfMemoryError'
context:
  - 'in process_weights_after_loading'
captures:
  - 'Tried to allocate (?P<asked>[\d.]+ [KMG]iB)'
  - 'total capaci?ty of (?P<total>[\d.]+ GiB) of which (?P<free>[\d.]+ \w+) is free'
cause: >-
  The weights loaded, but converting them for the kernels (quantizing, padding or repacking) holds two
  copies of a layer at once, and that did not fit.{% if asked and free %} It asked for {{ asked }} with {{
  free }} of {{ total }} free.{% endif %}
fixes:
  - summary: >-
      Spread the model over more GPUs with a larger {{ flag("tp") }}, use a GPU with more memory, or serve
      a quantized (AWQ, GPTQ, FP8) or smaller checkpoint.
    kind: hardware
    safety: manual
  - summary: >-
      Upgrade {{ engine_name }}, as several releases lowered this peak; expandable_segments:True in
      PYTORCH_CUDA_ALLOC_CONF also lets freed copies be reused.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
  - summary: Let the allocator reuse the freed copies.
    kind: env
    safety: tradeoff
    command: export PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True
    env:
      PYTORCH_CUDA_ALLOC_CONF: expandable_segments:True
sources:
  - https://github.com/vllm-project/vllm/pull/49151
  - https://github.com/vllm-project/vllm/issues/31273
example: |2
    File "vllm/model_executor/layers/quantization/fp8.py", line 700, in process_weights_after_loading
  torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 1.50 GiB.
