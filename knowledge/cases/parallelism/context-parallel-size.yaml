title: The decode context parallel size does not fit the KV heads
family: parallelism
engines:
  - vllm
affected: any
signatures:
  - 'when enable decode context parallel'
  - 'decode context parallel size must'
  - 'must be divisible by ?dcp'
  - 'Decode context parallelism for GQA/MQA requires'
  - '--decode-context-parallel-size\W{1,3}\d+\) exceeds'
cause: >-
  Decode context parallelism uses only the ranks that would hold duplicate KV heads, so its size is at
  most the tensor parallel size divided by the KV heads.
fixes:
  - summary: Lower or remove --decode-context-parallel-size, or raise --tensor-parallel-size.
    kind: args
    safety: tradeoff
    command: --decode-context-parallel-size 1
    args:
      --decode-context-parallel-size: '1'
sources:
  - https://github.com/vllm-project/vllm/blob/v0.15.0/vllm/config/model.py
example: |
  AssertionError: tensor parallel size 4 must be greater than total num kv heads 8 when enable decode context parallel for GQA/MQA
