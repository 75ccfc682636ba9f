title: Mistral tokenizer mode finds no Mistral tokenizer
family: tokenizer
engines: [vllm]
affected: any
signatures:
  - Found \d+ files matching the pattern.{0,200}?(?:tekken|tokenizer)
  - Make sure that a Mistral tokenizer is present
  - No tokenizer file found (?:for|in)
cause: Mistral tokenizer mode needs one tekken.json or tokenizer.model.v* file, which this model does not have.
fixes:
  - summary: Remove --tokenizer-mode mistral, and the Mistral config and load formats with it.
    kind: args
    safety: safe
    args:
      --tokenizer-mode: false
      --config-format: false
      --load-format: false
  - summary: Or copy tekken.json from the original repository, or name that repository with --tokenizer.
    kind: checkpoint
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/17210
example: |
  OSError: Found 0 files matching the pattern: tekken.json. Make sure that a Mistral tokenizer is present
