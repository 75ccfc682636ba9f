title: The LoRA slots do not fit
family: memory
engines:
  - vllm
affected: any
signatures:
  - '(?:CUDA|HIP|NPU|XPU|MUSA) out of memory'
  - '(?:CUDA|HIP|ROCm|Triton)(?: runtime)? error:? (?:\[\w+\]:? |\d+ at \S{1,200} )?out of memory'
  - 'torch\.(?:cuda\.)?OutOfMemoryError'
context:
  - 'in create_lora_weights'
captures:
  - 'Tried to allocate (?P<asked>[\d.]+ [KMG]iB)'
  - 'total capaci?ty of (?P<total>[\d.]+ GiB) of which (?P<free>[\d.]+ \w+) is free'
cause: >-
  vLLM reserves --max-loras adapters of rank --max-lora-rank in every layer at start-up, and that does not
  fit beside the weights.{% if asked and free %} It asked for {{ asked }} with {{ free }} of {{ total }}
  free.{% endif %}
fixes:
  - summary: Lower --max-loras and --max-lora-rank to what the adapters need.
    kind: args
    safety: tradeoff
    args: {--max-loras: '1'}
  - summary: >-
      Spread the model over more GPUs with a larger {{ flag("tp") }}, use a GPU with more memory, or serve
      a quantized (AWQ, GPTQ, FP8) or smaller checkpoint.
    kind: hardware
    safety: manual
example: |2
    File "vllm/lora/layers.py", line 310, in create_lora_weights
  torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 224.00 MiB.
