title: preprocessor_config.json has the old size keys
family: model-config
affected: any
signatures:
  - size must contain \W{0,3}shortest_edge
cause: size in preprocessor_config.json uses min_pixels and max_pixels, which this transformers rejects.
fixes:
  - summary: In size of preprocessor_config.json, rename min_pixels to shortest_edge and max_pixels to longest_edge.
    kind: config
    safety: manual
  - summary: Or pin transformers==4.49.0, if the engine allows it.
    kind: package
    safety: risky
sources:
  - https://github.com/unslothai/unsloth/issues/1747
example: |
  ValueError: size must contain 'shortest_edge' and 'longest_edge' keys.
