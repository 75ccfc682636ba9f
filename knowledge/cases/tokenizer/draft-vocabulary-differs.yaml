title: The draft model has another vocabulary
family: tokenizer
affected: any
signatures:
  - draft model vocab (?:type )?must (?:closely )?match
  - draft model .{0,300}?is not compatible with the target model
  - Target and draft model should have the same vocabulary size
cause: Speculative decoding compares token ids, and the draft and target tokenizers differ.
fixes:
  - summary: Use a draft model with the same tokenizer and vocabulary size as the target.
    kind: other-model
    safety: manual
  - summary: Or remove the draft model, or use n-gram speculation, which needs none.
    kind: args
    safety: tradeoff
    args: {--speculative-config: false, --model-draft: false}
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/config/speculative.py
example: |
  ValueError: Target and draft model should have the same vocabulary size.
