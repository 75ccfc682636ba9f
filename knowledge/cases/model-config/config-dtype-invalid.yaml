title: The dtype in config.json is not a torch dtype
family: model-config
affected: any
signatures:
  - module \W{0,3}torch\W{0,3} has no attribute \W{0,3}(?P<name>auto|fp16|bf16|fp32|torch\.\w+)\b
cause: torch_dtype (dtype) in config.json is "{{ name }}", which is not the name of a torch type.
fixes:
  - summary: Set torch_dtype in config.json to "bfloat16", "float16" or "float32", as the weights are stored.
    kind: config
    safety: manual
    operator: {name: restore_config, arguments: {keys: [torch_dtype, dtype]}}
example: |
  AttributeError: module 'torch' has no attribute 'bf16'
