title: The weights do not fit on the GPU
family: memory
affected: any
signatures:
  - '(?:CUDA|HIP|NPU|XPU|MUSA) out of memory'
  - '(?:CUDA|HIP|ROCm|Triton)(?: runtime)? error:? (?:\[\w+\]:? |\d+ at \S{1,200} )?out of memory'
  - 'torch\.(?:cuda\.)?OutOfMemoryError'
  - 'not enough GPU memory.{0,60}weights'
context:
  - 'in (?:create_weights|_?initialize_model|load_weights|load_model|get_model|make_layers)\b|Failed to load model - not enough GPU memory'
unless:
  - 'in (?:process_weights_after_loading|profile_run|capture_model|create_lora_weights)\b'
captures:
  - 'Tried to allocate (?P<asked>[\d.]+ [KMG]iB)'
  - 'total capaci?ty of (?P<total>[\d.]+ GiB) of which (?P<free>[\d.]+ \w+) is free'
cause: >-
  The GPU filled up while the weights were being placed, before any cache existed, so a shorter context
  does not help.{% if asked and free %} It asked for {{ asked }} with {{ free }} of {{ total }} free.{%
  endif %}
fixes:
  - summary: >-
      Spread the model over more GPUs with a larger {{ flag("tp") }}, use a GPU with more memory, or serve
      a quantized (AWQ, GPTQ, FP8) or smaller checkpoint.
    kind: hardware
    safety: manual
    operator: {name: fit_memory}
  - summary: >-
      Keep part of the weights in host memory with --cpu-offload-gb, which is much slower. First check
      with nvidia-smi that no other process holds GPU memory.
    kind: args
    safety: tradeoff
    engines:
      - vllm
      - sglang
  - summary: >-
      Free the GPU: stop the other processes that nvidia-smi lists, or pick an idle GPU with
      CUDA_VISIBLE_DEVICES.
    kind: other
    safety: manual
    command: nvidia-smi
sources:
  - https://github.com/vllm-project/vllm/issues/31273
example: |2
    File "vllm/model_executor/layers/linear.py", line 190, in create_weights
  torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 462.00 MiB.
