title: The GPU ran out of memory
family: memory
affected: any
signatures:
  - '(?:CUDA|HIP|NPU|XPU|MUSA) out of memory'
  - '(?:CUDA|HIP|ROCm|Triton)(?: runtime)? error:? (?:\[\w+\]:? |\d+ at \S{1,200} )?out of memory'
  - 'torch\.(?:cuda\.)?OutOfMemoryError'
captures:
  - 'Tried to allocate (?P<asked>[\d.]+ [KMG]iB)'
  - 'total capaci?ty of (?P<total>[\d.]+ GiB) of which (?P<free>[\d.]+ \w+) is free'
cause: >-
  The GPU ran out of memory.{% if asked and free %} It asked for {{ asked }} with
  {{ free }} of {{ total }} free.{% endif %}
fixes:
  - summary: >-
      Need less: lower --max-model-len and --max-num-seqs, lower --gpu-memory-utilization to leave
      headroom, and add --enforce-eager.
    kind: args
    safety: tradeoff
    command: --max-model-len 4096 --max-num-seqs 16 --gpu-memory-utilization 0.85 --enforce-eager
    engines:
      - vllm
    args:
      --max-model-len: '4096'
      --max-num-seqs: '16'
      --gpu-memory-utilization: '0.85'
      --enforce-eager: true
    gives_up: context
  - summary: >-
      If the weights themselves do not fit, free the GPU of other processes, spread the model over more
      GPUs (--tensor-parallel-size), or serve a quantized or smaller model.
    kind: hardware
    safety: manual
    engines:
      - vllm
  - summary: >-
      Lower --mem-fraction-static to leave headroom, and lower --chunked-prefill-size and
      --cuda-graph-max-bs.
    kind: args
    safety: tradeoff
    command: --mem-fraction-static 0.75
    engines:
      - sglang
    args:
      --mem-fraction-static: '0.75'
  - summary: >-
      Lower --max-batch-prefill-tokens, --max-input-tokens and --max-total-tokens, or load the model with
      --quantize.
    kind: args
    safety: tradeoff
    engines:
      - tgi
  - summary: Lower --max_batch_size, --max_num_tokens and kv_cache_free_gpu_memory_fraction.
    kind: args
    safety: tradeoff
    engines:
      - tensorrt-llm
  - summary: >-
      Offload fewer layers (--n-gpu-layers, or num_gpu in Ollama) and lower the context size ({{
      flag("context") }}).
    kind: args
    safety: tradeoff
    engines:
      - llama.cpp
      - ollama
  - summary: >-
      Reserve headroom with OLLAMA_GPU_OVERHEAD, and update Ollama, whose estimates improve with each
      release.
    kind: env
    safety: manual
    engines:
      - ollama
  - summary: >-
      Spread the model over more GPUs with a larger {{ flag("tp") }}, use a GPU with more memory, or serve
      a quantized (AWQ, GPTQ, FP8) or smaller checkpoint.
    kind: hardware
    safety: manual
  - summary: >-
      Free the GPU: stop the other processes that nvidia-smi lists, or pick an idle GPU with
      CUDA_VISIBLE_DEVICES.
    kind: other
    safety: manual
    command: nvidia-smi
sources:
  - https://github.com/vllm-project/vllm/issues/15598
  - https://github.com/vllm-project/vllm/issues/15228
example: |
  torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 896.00 MiB. GPU 0 has a total capacity of 23.64 GiB of which 310.50 MiB is free.
