title: The draft model's tensor parallel size is not allowed
family: parallelism
engines:
  - vllm
affected: any
signatures:
  - 'draft_tensor_parallel_size\W{0,3}\d* ?cannot be other value than 1'
  - 'not a valid argument in the speculative_config\. Please pass \W?draft_tensor'
cause: A draft model runs either on one GPU or on as many as the target.
fixes:
  - summary: >-
      Set draft_tensor_parallel_size in --speculative-config to 1 or to the target's tensor parallel size.
    kind: args
    safety: safe
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/config/speculative.py
example: |
  ValueError: speculative_draft_tensor_parallel_size=2 cannot be other value than 1 or target model tensor_parallel_size
