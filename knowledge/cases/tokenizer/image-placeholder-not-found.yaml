title: The image placeholder does not survive tokenizing
family: tokenizer
engines: [vllm]
affected: any
signatures:
  - Expected there to be \d+ prompt (?:updates|replacements|placeholders) corresponding to
context:
  - profile_run|profiling\.py|dummy|encoder_budget
confidence: possible
cause: vLLM's warm-up prompt holds image placeholders, and the tokenizer or processor did not turn them into the model's image token.
fixes:
  - summary: Upgrade vLLM to the latest release, with the transformers version that it requires.
    kind: package
    safety: risky
    command: pip install -U vllm
  - summary: Restore the base model's tokenizer and processor files, and use the --tokenizer-mode of the checkpoint's format.
    kind: checkpoint
    safety: manual
    operator: {name: restore_tokenizer}
sources:
  - https://github.com/vllm-project/vllm/issues/15338
  - https://github.com/vllm-project/vllm/issues/18556
example: |2
      self.model_runner.profile_run()
  RuntimeError: Expected there to be 1 prompt updates corresponding to 1 image items, but instead found 0 prompt updates!
