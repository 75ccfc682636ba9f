title: The largest possible images or videos do not fit
family: memory
engines:
  - vllm
affected: any
signatures:
  - '(?:CUDA|HIP|NPU|XPU|MUSA) out of memory'
  - '(?:CUDA|HIP|ROCm|Triton)(?: runtime)? error:? (?:\[\w+\]:? |\d+ at \S{1,200} )?out of memory'
  - 'torch\.(?:cuda\.)?OutOfMemoryError'
context:
  - 'in profile_run|profile run for multi-modal'
  - 'in (?:get_multimodal_embeddings|embed_multimodal|_process_(?:image|video|audio)_input)|self\.(?:visual|vision_model|vision_tower)\(|profile run for multi-modal'
captures:
  - 'Tried to allocate (?P<asked>[\d.]+ [KMG]iB)'
  - 'total capaci?ty of (?P<total>[\d.]+ GiB) of which (?P<free>[\d.]+ \w+) is free'
cause: >-
  vLLM warms up the vision or audio encoder with the most and the largest inputs that the limits allow,
  and that does not fit.{% if asked and free %} It asked for {{ asked }} with {{ free }} of {{ total }}
  free.{% endif %}
fixes:
  - summary: Lower --max-num-seqs and --max-model-len, and add --enforce-eager.
    kind: args
    safety: tradeoff
    command: --max-num-seqs 4 --max-model-len 8192 --enforce-eager
    args:
      --max-num-seqs: '4'
      --max-model-len: '8192'
      --enforce-eager: true
    gives_up: context
  - summary: >-
      Cap the inputs with --limit-mm-per-prompt, and their resolution with max_pixels in
      --mm-processor-kwargs.
    kind: args
    safety: tradeoff
    command: "--limit-mm-per-prompt '{\"image\": 1, \"video\": 0}'"
  - summary: >-
      Spread the model over more GPUs with a larger {{ flag("tp") }}, use a GPU with more memory, or serve
      a quantized (AWQ, GPTQ, FP8) or smaller checkpoint.
    kind: hardware
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/8879
example: |2
    File "vllm/v1/worker/gpu_model_runner.py", line 2400, in profile_run
    File "vllm/model_executor/models/qwen2_vl.py", line 1200, in _process_video_input
  torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 32.00 GiB.
