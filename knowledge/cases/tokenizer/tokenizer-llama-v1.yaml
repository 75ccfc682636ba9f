title: An early LLaMA tokenizer does not load as a fast tokenizer
family: tokenizer
engines: [vllm]
affected: vllm<0.3
signatures:
  - Failed to load the tokenizer\. If you are using a LLaMA
cause: vLLM could not build a fast tokenizer from these early LLaMA tokenizer files.
fixes:
  - summary: 'Use a working copy of the same vocabulary: --tokenizer hf-internal-testing/llama-tokenizer, unless the model added tokens.'
    kind: args
    safety: manual
  - summary: Load the slow tokenizer.
    kind: args
    safety: tradeoff
    command: --tokenizer-mode slow
    args:
      --tokenizer-mode: slow
sources:
  - https://github.com/vllm-project/vllm/issues/569
example: |
  RuntimeError: Failed to load the tokenizer. If you are using a LLaMA-based model, use another one.
