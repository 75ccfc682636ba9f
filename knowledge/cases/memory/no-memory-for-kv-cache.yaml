title: The weights and warm-up leave nothing for the KV cache
family: memory
engines:
  - vllm
affected: any
signatures:
  - 'No available memory for the cache blocks'
  - '# (?:GPU|cuda) blocks: (?:0|-\d+),'
  - '(?:reserved for KV Cache is|Available KV cache memory:) -[\d.]+ ?GiB'
captures:
  - 'Available KV cache memory: -(?P<short>[\d.]+) GiB'
cause: >-
  The weights, the warm-up batch and whatever else runs on the GPU use up the whole share that
  --gpu-memory-utilization grants, so no KV cache can be made.{% if short %} It is {{ short }} GiB
  short.{% endif %}
fixes:
  - summary: Raise --gpu-memory-utilization, and stop other processes on the GPU.
    kind: args
    safety: tradeoff
    command: --gpu-memory-utilization 0.95
    args:
      --gpu-memory-utilization: '0.95'
  - summary: >-
      Shrink the warm-up: lower --max-model-len and --max-num-seqs, and add --enforce-eager. If the
      weights alone fill the GPU, raise --tensor-parallel-size or serve a quantized checkpoint.
    kind: args
    safety: tradeoff
    command: --max-model-len 4096 --max-num-seqs 16 --enforce-eager
    args:
      --max-model-len: '4096'
      --max-num-seqs: '16'
      --enforce-eager: true
    gives_up: context
  - summary: >-
      Spread the model over more GPUs with a larger {{ flag("tp") }}, use a GPU with more memory, or serve
      a quantized (AWQ, GPTQ, FP8) or smaller checkpoint.
    kind: hardware
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/2248
  - https://github.com/vllm-project/vllm/issues/27508
example: |
  ValueError: No available memory for the cache blocks. Try increasing `gpu_memory_utilization` when initializing the engine.
