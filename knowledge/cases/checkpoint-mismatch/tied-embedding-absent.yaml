title: Only one of two tied tensors was saved, under the other name
family: checkpoint-mismatch
affected: any
signatures:
  - 'tied weight is uninitialized|weight (?:shared|(?:en|de)coder\.embed_tokens|transformer\.(?:wte|word_embeddings))\.weight does not exist'
cause: Saving dropped one of two tied tensors, and the loader reads the one that was dropped.
fixes:
  - summary: Re-save the model with save_pretrained so that the input embeddings are stored under their own name.
    kind: checkpoint
    safety: manual
  - summary: 'Upgrade {{ engine_name }} to a release that knows both names.'
    kind: package
    safety: risky
sources:
  - https://github.com/huggingface/text-generation-inference/issues/556
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/model_executor/models/utils.py
example: |
  RuntimeError: weight shared.weight does not exist
