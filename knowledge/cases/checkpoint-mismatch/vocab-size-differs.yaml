title: The embedding rows differ from vocab_size
family: checkpoint-mismatch
engines: [vllm, sglang]
affected: any
signatures:
  - 'loaded_weight\.shape\[\w+\] == \(?self\.(?:org_vocab_size|num_embeddings)'
cause: The embedding matrix has another number of rows than vocab_size in the config, usually because tokens were added in fine-tuning.
fixes:
  - summary: Set vocab_size in config.json to the row count of embed_tokens.weight, or resize the embeddings and re-save the model.
    kind: config
    safety: manual
    operator: {name: restore_config, arguments: {keys: [vocab_size]}}
  - summary: For a GGUF file, upgrade transformers, which derives the config from it; for a ZeRO-3 run, gather the weights before saving.
    kind: package
    safety: risky
    command: pip install -U transformers
sources:
  - https://github.com/vllm-project/vllm/issues/8697
  - https://github.com/vllm-project/vllm/issues/15124
example: |2
      assert loaded_weight.shape[output_dim] == self.org_vocab_size
  AssertionError
