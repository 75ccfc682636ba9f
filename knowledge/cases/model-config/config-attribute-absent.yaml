title: The config lacks a value that the model class reads
family: model-config
affected: any
signatures:
  - (?P<cls>\w{1,60}Config)\W{0,3} object has no attribute \W{0,3}(?P<key>\w+)
unless:
  - \b(?:Vllm|Model|Cache|Parallel|Scheduler|Compilation|Speculative|LoRA|Load|Device|Fp8|AWQ\w*|GPTQ\w*|CompressedTensors|\w*Quant\w*)Config\W{0,3} object has no
confidence: possible
generic: true
cause: '{{ cls }} has no {{ key }}. config.json omits it or names a class that it was not written for, or engine and transformers are from different times.'
fixes:
  - summary: Upgrade {{ engine_name }} to the latest release, with the transformers version that it requires.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
  - summary: Add {{ key }} to config.json with the original model's value, and check its architectures and model_type.
    kind: config
    safety: manual
    operator: {name: restore_config, arguments: {keys: ['{{ key }}']}}
sources:
  - https://github.com/vllm-project/vllm/issues/52042
  - https://github.com/vllm-project/vllm/issues/19360
example: |
  AttributeError: 'AcmeMoeConfig' object has no attribute 'num_local_experts'
