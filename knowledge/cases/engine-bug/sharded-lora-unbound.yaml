title: LoRA with tensor parallelism fails on partial adapters
family: engine-bug
engines:
  - vllm
affected: vllm<0.4.3
signatures:
  - 'local variable \Wlora_[ab]_[qkv]\W'
cause: >-
  Slicing an adapter that targets only some of q, k and v across GPUs uses a variable that was never set.
fixes:
  - summary: Upgrade vLLM to 0.4.3 or later.
    kind: package
    safety: risky
    command: pip install -U "vllm>=0.4.3"
    packages:
      - vllm>=0.4.3
sources:
  - https://github.com/vllm-project/vllm/issues/5022
example: |
  UnboundLocalError: local variable 'lora_b_q' referenced before assignment
