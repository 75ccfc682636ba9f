title: The batch budget is smaller than the context
family: arguments
engines:
  - vllm
affected: any
signatures:
  - 'max_num_batched_tokens \((?P<budget>\d+)\) is smaller than max_model_len \((?P<context>\d+)\)'
cause: >-
  Without chunked prefill a whole prompt must fit in one batch, and the budget of {{ budget }} tokens is
  below the context of {{ context }}.
fixes:
  - summary: Raise --max-num-batched-tokens to {{ context }}, or turn on --enable-chunked-prefill.
    kind: args
    safety: safe
    command: --max-num-batched-tokens {{ context }}
    args:
      --max-num-batched-tokens: '{{ context }}'
  - summary: Lower --max-model-len to {{ budget }}.
    kind: args
    safety: tradeoff
    command: --max-model-len {{ budget }}
    args:
      --max-model-len: '{{ budget }}'
    gives_up: context
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/config/scheduler.py
example: |
  ValueError: max_num_batched_tokens (2048) is smaller than max_model_len (32768).
