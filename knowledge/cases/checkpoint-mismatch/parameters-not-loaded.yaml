title: Some parameters got no tensor from the checkpoint
family: checkpoint-mismatch
affected: any
signatures:
  - 'weights (?:were|are) not initialized from checkpoints?|RuntimeError: weight [\w.]+ does not exist|Required but not provided tensors|Provided tensor names are different from those expected'
generic: true
confidence: possible
cause: The model built from config.json has parameters for which the checkpoint has no tensor of that name.
fixes:
  - summary: Check that all shards in the index are present and re-download missing ones; for a fine-tune, re-save the full model with the base model's tensor names and config.json.
    kind: checkpoint
    safety: manual
  - summary: 'Upgrade {{ engine_name }}, in case this version builds the variant wrongly; a quantized checkpoint in TGI also needs its --quantize flag.'
    kind: package
    safety: risky
sources:
  - https://github.com/vllm-project/vllm/issues/21713
  - https://github.com/huggingface/text-generation-inference/issues/1020
example: |
  ValueError: Following weights were not initialized from checkpoint: {'visual.merger.ln_q.weight'}
