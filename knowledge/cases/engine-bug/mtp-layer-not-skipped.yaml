title: DeepSeek's prediction layer is not skipped while loading
family: engine-bug
affected: any
signatures:
  - 'KeyError: \W(?:model\.)?layers\.61\.'
context:
  - 'deepseek'
  - 'load_weights|params_dict'
cause: >-
  Layer 61 of DeepSeek-V3 and R1 is the multi-token prediction module, which the main model must skip.
  Builds from April 2025 missed it after a change of weight prefixes.
fixes:
  - summary: Upgrade {{ engine_name }}; the checkpoint needs no change.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/vllm-project/vllm/issues/16450
example: |2
    File "vllm/model_executor/models/deepseek_v2.py", line 780, in load_weights
  KeyError: 'layers.61.mlp.experts.w13_weight'
