title: CUDA graphs do not fit beside the KV cache
family: memory
affected: any
signatures:
  - '(?:CUDA|HIP|NPU|XPU|MUSA) out of memory'
  - '(?:CUDA|HIP|ROCm|Triton)(?: runtime)? error:? (?:\[\w+\]:? |\d+ at \S{1,200} )?out of memory'
  - 'torch\.(?:cuda\.)?OutOfMemoryError'
  - 'Capture cuda graph failed: .{0,40}out of memory'
context:
  - 'in (?:capture_model|capture_end|capture_one_batch_size|init_cuda_graphs|init_device_graphs|cuda_graph_warmup|profile_cudagraph_memory)\b|Capture cuda graph failed|CUDA graphs can take additional|Capturing CUDA graph'
captures:
  - 'Tried to allocate (?P<asked>[\d.]+ [KMG]iB)'
  - 'total capaci?ty of (?P<total>[\d.]+ GiB) of which (?P<free>[\d.]+ \w+) is free'
cause: >-
  The KV cache took nearly all the memory, and too little is left to record CUDA graphs.{% if asked and
  free %} It asked for {{ asked }} with {{ free }} of {{ total }} free.{% endif %}
fixes:
  - summary: >-
      Lower --gpu-memory-utilization and --max-num-seqs, so that fewer graphs have more room; the KV cache
      shrinks.
    kind: args
    safety: tradeoff
    command: --gpu-memory-utilization 0.8 --max-num-seqs 64
    engines:
      - vllm
    args:
      --gpu-memory-utilization: '0.8'
      --max-num-seqs: '64'
  - summary: Lower --mem-fraction-static, or record fewer graphs with a smaller --cuda-graph-max-bs.
    kind: args
    safety: tradeoff
    command: --mem-fraction-static 0.75
    engines:
      - sglang
    args:
      --mem-fraction-static: '0.75'
  - summary: Start without compilation and CUDA graphs; decoding is slower.
    kind: args
    safety: tradeoff
    command: --enforce-eager
    engines:
      - vllm
    args:
      --enforce-eager: true
  - summary: Start without CUDA graphs; decoding is slower.
    kind: args
    safety: tradeoff
    command: --disable-cuda-graph
    engines:
      - sglang
    versions: <1.0
    args:
      --disable-cuda-graph: true
  - summary: Start without decode and prefill CUDA graphs; both are slower.
    kind: args
    safety: tradeoff
    command: --disable-decode-cuda-graph --disable-prefill-cuda-graph
    engines:
      - sglang
    versions: '>=1.0'
    args:
      --disable-decode-cuda-graph: true
      --disable-prefill-cuda-graph: true
  - summary: Record no CUDA graphs.
    kind: args
    safety: tradeoff
    command: --cuda-graphs 0
    engines:
      - tgi
sources:
  - https://github.com/vllm-project/vllm/issues/15598
  - https://github.com/vllm-project/vllm/issues/17462
example: |2
    File "vllm/worker/model_runner.py", line 1500, in capture_model
  RuntimeError: CUDA error: out of memory
