title: A tokenizer object was passed instead of its name
family: tokenizer
engines: [vllm]
affected: any
signatures:
  - Tokenizer\w{0,8}\W{0,3} (?:object )?has no attribute \W{0,3}lower\b
  - tokenizer must be a string, got
cause: vLLM's tokenizer argument takes a name or path, and got a loaded tokenizer.
fixes:
  - summary: Pass the name or path as a string, LLM(model=..., tokenizer="PATH"), or omit tokenizer.
    kind: args
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/13127
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/config/model.py
example: |
  AttributeError: Qwen2Tokenizer has no attribute lower
