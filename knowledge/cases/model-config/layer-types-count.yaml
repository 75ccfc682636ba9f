title: layer_types does not have one entry per layer
family: model-config
affected: any
signatures:
  - num_hidden_layers\W{0,3} \((?P<layers>\d+)\) must be equal to the number of \W{0,3}(?:mlp_)?layer.types\W{0,3} \((?P<types>\d+)\)
cause: config.json has {{ layers }} layers but {{ types }} entries in layer_types, as happens after pruning or with extra prediction layers.
fixes:
  - summary: Give layer_types in config.json one entry for each of the checkpoint's layers, or re-download a corrected config.
    kind: config
    safety: manual
    operator: {name: restore_config, arguments: {keys: [layer_types]}}
  - summary: Upgrade {{ engine_name }} to the latest release, with the transformers version that it requires.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/huggingface/transformers/blob/v5.20.2/src/transformers/configuration_utils.py
example: |
  ValueError: `num_hidden_layers` (12) must be equal to the number of layer types (28)
