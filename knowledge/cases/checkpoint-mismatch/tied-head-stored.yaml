title: The checkpoint stores an lm_head that the model ties to its embeddings
family: checkpoint-mismatch
affected: any
signatures:
  - '(?:KeyError:|no module or parameter named) [''"]?(?:language_model\.)?lm_head(?:\.weight)?(?:[''"]|$| )'
cause: This model shares its output head with the input embeddings, so it has no lm_head parameter, but the fine-tuned checkpoint stores one.
fixes:
  - summary: 'Upgrade {{ engine_name }} to a release that skips a tied lm_head.weight.'
    kind: package
    safety: risky
    command: '{{ upgrade }}'
    engines: [vllm, sglang]
  - summary: If lm_head.weight equals the embeddings, remove it from a copy of the checkpoint, or re-save with tie_word_embeddings=true.
    kind: checkpoint
    safety: manual
    operator: {name: drop_tensors, arguments: {names: [lm_head.weight]}}
sources:
  - https://github.com/vllm-project/vllm/issues/14212
  - https://github.com/hiyouga/LlamaFactory/issues/2789
  - https://github.com/vllm-project/vllm/issues/6058
example: |
  ValueError: There is no module or parameter named 'lm_head' in GemmaForCausalLM
