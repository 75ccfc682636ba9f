title: LoRA is wrongly applied to the vision tower
family: engine-bug
engines:
  - vllm
affected: any
signatures:
  - 'assert token_lora_mapping\.size\(0\) == M'
cause: >-
  With LoRA on, vLLM wraps layers of the vision encoder too, whose token count differs from the language
  model's. Qwen3-VL meets this in 0.11.0.
fixes:
  - summary: Upgrade vLLM past 0.11.0.
    kind: package
    safety: risky
    command: pip install -U vllm
  - summary: Merge the adapter into the model, and serve it without --enable-lora.
    kind: checkpoint
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/27669
  - https://github.com/vllm-project/vllm/issues/28093
example: |2
    File "vllm/lora/ops/triton_ops/lora_shrink_op.py", line 149, in _lora_shrink
      assert token_lora_mapping.size(0) == M
  AssertionError
