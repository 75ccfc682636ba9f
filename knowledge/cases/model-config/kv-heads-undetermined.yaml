title: The config does not give the number of KV heads
family: model-config
engines: [vllm]
affected: any
signatures:
  - Could not determine the number of key-value attention heads
cause: config.json has no head count under any key that vLLM knows.
fixes:
  - summary: Add num_key_value_heads and num_attention_heads to config.json with the original model's values.
    kind: config
    safety: manual
    operator: {name: restore_config, arguments: {keys: [num_key_value_heads, num_attention_heads]}}
  - summary: Upgrade vLLM to the latest release.
    kind: package
    safety: risky
    command: pip install -U vllm
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/transformers_utils/model_arch_config_convertor.py
example: |
  ValueError: Could not determine the number of key-value attention heads from model configuration.
