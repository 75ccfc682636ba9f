title: The checkpoint has no lm_head
family: checkpoint-mismatch
affected: any
signatures:
  - 'not initialized from checkpoint:? \{[''"`]?(?:language_model\.)?lm_head\.weight[''"`]?\}|weight (?:model\.)?lm_head\.weight does not exist'
cause: The loader wants a separate lm_head.weight, but the checkpoint was saved with its head tied to the embeddings, or without a head.
fixes:
  - summary: If the model ties its embeddings, set tie_word_embeddings to true in config.json; otherwise re-save the full model with its lm_head.
    kind: config
    safety: manual
  - summary: 'Upgrade {{ engine_name }} to a release that handles tied embeddings for this architecture.'
    kind: package
    safety: risky
sources:
  - https://github.com/huggingface/text-generation-inference/issues/2270
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/model_executor/model_loader/default_loader.py
example: |
  RuntimeError: weight lm_head.weight does not exist
