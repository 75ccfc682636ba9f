title: A stored tensor cannot be reshaped as the loader expects
family: checkpoint-mismatch
engines: [vllm, sglang]
affected: any
signatures:
  - (?:weight_loader|load_weights|split_qkv_weight).{0,500}?shape \W{0,3}\[[-\d, ]{1,60}\]\W{0,3} is invalid for input of size
confidence: possible
cause: While loading, the engine reshapes a tensor by the sizes in config.json, and the element count differs. Packed quantized weights and wrong head counts both do this.
fixes:
  - summary: Upgrade {{ engine_name }} to the latest release, which may handle this quantization or variant.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
  - summary: Check the head counts and head_dim in config.json against the original model's, or use another quantization of it.
    kind: config
    safety: manual
    operator: {name: restore_config, arguments: {keys: [num_attention_heads, num_key_value_heads, head_dim]}}
sources:
  - https://github.com/vllm-project/vllm/issues/7580
  - https://github.com/vllm-project/vllm/issues/12900
example: |2
    File "/opt/env/vllm/model_executor/models/acme.py", line 310, in load_weights
      loaded_weight = loaded_weight.view(-1, 6, 128)
  RuntimeError: shape '[-1, 6, 128]' is invalid for input of size 1000
