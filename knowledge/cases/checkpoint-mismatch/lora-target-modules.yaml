title: The adapter targets modules that cannot take a LoRA
family: checkpoint-mismatch
engines: [vllm, sglang]
affected: any
signatures:
  - 'expected target modules in .{0,1500}?but received'
cause: The adapter was trained on modules that this engine cannot adapt in this model, or for another base model.
fixes:
  - summary: Merge the adapter into its base model with merge_and_unload() and serve the result, or train it again with only the listed target_modules.
    kind: checkpoint
    safety: manual
  - summary: 'Upgrade {{ engine_name }} to the latest release, which adapts more modules.'
    kind: package
    safety: risky
    command: '{{ upgrade }}'
    engines: [vllm, sglang]
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/lora/lora_model.py
  - https://github.com/vllm-project/vllm/pull/9275
example: |
  ValueError: While loading /srv/lora/a, expected target modules in ['q_proj', 'v_proj'] but received ['router']. Please verify that the loaded LoRA module is correct
