title: The model's class lacks the activation that its config names
family: architecture
engines: [vllm, sglang]
affected: any
signatures:
  - 'Unsupported activation: (?P<act>\w+)\. Only \w+ is supported'
  - Activation function \W{0,3}(?P<act>\w+)\W{0,3} is not supported
cause: config.json asks for the activation {{ act }}, which the class named under architectures does not implement in this release.
fixes:
  - summary: Upgrade {{ engine_name }} to the latest release.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
  - summary: Check hidden_act and architectures in config.json against the original model's. Another activation would change the outputs.
    kind: config
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/model_executor/models/llama.py
example: |
  ValueError: Unsupported activation: relu. Only silu is supported for now.
