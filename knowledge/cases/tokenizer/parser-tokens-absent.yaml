title: The tokenizer lacks the parser's marker tokens
family: tokenizer
engines: [vllm]
affected: any
signatures:
  - (?:parser|extractor) could not locate .{0,60}?tokens?
cause: The reasoning or tool parser needs its markers as single tokens, and this vocabulary has none. The parser was made for another model.
fixes:
  - summary: Remove --reasoning-parser (and --enable-reasoning) or --tool-call-parser, or choose the parser that the model card names.
    kind: args
    safety: tradeoff
    args: {--reasoning-parser: false, --enable-reasoning: false}
  - summary: Use the base model's tokenizer with --tokenizer if a fine-tune or GGUF lost the tokens.
    kind: args
    safety: manual
    command: --tokenizer BASE_MODEL
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/reasoning/basic_parsers.py
  - https://github.com/MoonshotAI/Kimi-Dev/issues/6
example: |
  RuntimeError: Qwen3 reasoning parser could not locate think start/end tokens in the tokenizer!
