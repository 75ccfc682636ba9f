title: The rotary dimension is impossible
family: model-config
affected: any
signatures:
  - partial_rotary_factor=\S{1,12} must be between
  - RoPE requires an even rotary dimension
cause: head_dim times partial_rotary_factor must be an even number no larger than head_dim.
fixes:
  - summary: Set partial_rotary_factor and head_dim in config.json to the original model's values.
    kind: config
    safety: manual
    operator: {name: restore_config, arguments: {keys: [partial_rotary_factor, head_dim]}}
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/model_executor/layers/rotary_embedding/__init__.py
  - https://github.com/huggingface/transformers/blob/v5.20.2/src/transformers/modeling_rope_utils.py
example: |
  ValueError: partial_rotary_factor=1.5 must be between 0.0 and 1.0
