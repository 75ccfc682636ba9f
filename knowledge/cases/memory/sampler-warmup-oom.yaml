title: The sampler warm-up does not fit
family: memory
engines:
  - vllm
affected: any
signatures:
  - 'out of memory occurred when warming up (?:sampler|pooler)(?: \(\S{1,30}\))?(?: with (?P<seqs>\d+) dummy requests)?'
context:
  - 'warming up (?:sampler|pooler)'
  - 'dummy requests'
cause: >-
  The warm-up samples {{ seqs or "--max-num-seqs" }} requests at once over the whole vocabulary, and the
  memory left beside the KV cache is too small for that.
fixes:
  - summary: Lower --max-num-seqs; fewer requests run at once.
    kind: args
    safety: tradeoff
    command: --max-num-seqs {{ [seqs // 4, 1] | max if seqs else 64 }}
    args:
      --max-num-seqs: '{{ [seqs // 4, 1] | max if seqs else 64 }}'
  - summary: Lower --gpu-memory-utilization to leave headroom; the KV cache shrinks.
    kind: args
    safety: tradeoff
    command: --gpu-memory-utilization 0.8
    args:
      --gpu-memory-utilization: '0.8'
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/v1/worker/gpu_model_runner.py
example: |
  RuntimeError: CUDA out of memory occurred when warming up sampler with 1024 dummy requests.
