title: transformers 5 removed a tokenizer attribute that the engine reads
family: dependency
affected: transformers>=5
signatures:
  - 'has no attribute \W?all_special_tokens_extended'
cause: transformers 5 removed all_special_tokens_extended, which this older engine still reads.
fixes:
  - summary: Downgrade transformers to 4.x (transformers<5).
    kind: package
    safety: risky
    command: pip install transformers==4.57.6
    packages:
      - transformers==4.57.6
  - summary: Upgrade vLLM to 0.12.0 or later, which no longer reads it.
    kind: package
    safety: risky
    command: pip install -U vllm
sources:
  - https://github.com/QwenLM/Qwen3-VL/issues/2058
  - https://github.com/vllm-project/vllm/pull/29686
example: |
  AttributeError: LlamaTokenizer has no attribute all_special_tokens_extended
