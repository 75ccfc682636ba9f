title: rope_theta is not where the engine looks for it
family: model-config
affected: any
signatures:
  - "KeyError: ['\"]rope_theta"
  - Config\W{0,3} object has no attribute \W{0,3}rope_(?:theta|parameters|scaling|local_base_freq)\b
context:
  - rope_
cause: transformers 5 moved rope_theta and rope_scaling into rope_parameters. The engine and the config, or an override of it, use different layouts.
fixes:
  - summary: Upgrade {{ engine_name }} to the latest release, with the transformers version that it requires; an older engine needs transformers<5.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
  - summary: Put rope_theta both at the top of config.json and inside rope_parameters, and repeat it in any rope_scaling override.
    kind: config
    safety: manual
sources:
  - https://github.com/sgl-project/sglang/pull/22739
example: |
  AttributeError: 'LlamaConfig' object has no attribute 'rope_theta'
