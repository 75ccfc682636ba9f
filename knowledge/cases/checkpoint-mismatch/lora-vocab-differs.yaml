title: The adapter was trained with another vocabulary
family: checkpoint-mismatch
engines: [vllm]
affected: any
signatures:
  - 'embedding LoRA size ?\((?P<got>\d+)\) must be consistent with the base model.s vocabulary size ?\((?P<want>\d+)\)'
cause: The adapter's embeddings have {{ got }} rows and the base model's have {{ want }}.
fixes:
  - summary: Resize the base model to {{ got }} tokens, merge the adapter and serve the result with the adapter's tokenizer.
    kind: checkpoint
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/lora/lora_model.py
example: |
  RuntimeError: The embedding LoRA size(32004) must be consistent with the base model's vocabulary size(32000).
