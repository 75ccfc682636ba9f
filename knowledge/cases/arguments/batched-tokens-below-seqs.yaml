title: The batch budget is smaller than the number of sequences
family: arguments
engines:
  - vllm
affected: any
signatures:
  - 'max_num_batched_tokens \((?P<budget>\d+)\) must be greater than or equal to max_num_seqs \((?P<seqs>\d+)\)'
cause: Each of {{ seqs }} running sequences needs a token per step, and the budget is {{ budget }}.
fixes:
  - summary: Raise --max-num-batched-tokens to {{ seqs }}.
    kind: args
    safety: safe
    command: --max-num-batched-tokens {{ seqs }}
    args:
      --max-num-batched-tokens: '{{ seqs }}'
  - summary: Lower --max-num-seqs to {{ budget }}.
    kind: args
    safety: tradeoff
    command: --max-num-seqs {{ budget }}
    args:
      --max-num-seqs: '{{ budget }}'
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/config/scheduler.py
example: |
  ValueError: max_num_batched_tokens (128) must be greater than or equal to max_num_seqs (256).
