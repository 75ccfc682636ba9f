title: A hybrid model has fewer state blocks than sequences
family: memory
engines:
  - vllm
affected: any
signatures:
  - 'max_num_seqs \((?P<seqs>\d+)\) exceeds available Mamba cache blocks \((?P<blocks>\d+)\)'
  - 'assert num_cache_lines >= batch'
cause: >-
  Each running sequence of a Mamba or linear-attention model needs one state block, and memory holds {{
  "%s blocks for %s sequences" % (blocks, seqs) if blocks else "fewer than the largest CUDA graph batch"
  }}.
fixes:
  - summary: >-
      Lower --max-num-seqs to {{ blocks or 64 }}; on older releases also lower
      --max-cudagraph-capture-size.
    kind: args
    safety: tradeoff
    command: --max-num-seqs {{ blocks or 64 }}
    args:
      --max-num-seqs: '{{ blocks or 64 }}'
  - summary: Raise --gpu-memory-utilization to get more blocks.
    kind: args
    safety: tradeoff
    command: --gpu-memory-utilization 0.95
    args:
      --gpu-memory-utilization: '0.95'
sources:
  - https://github.com/vllm-project/vllm/pull/38270
  - https://github.com/vllm-project/vllm/pull/34571
example: |
  ValueError: max_num_seqs (256) exceeds available Mamba cache blocks (143).
