title: Sliding-window attention is on for only some layers
family: model-config
engines: [vllm]
affected: any
signatures:
  - Sliding window for some but (?:not )?all layers is not supported
cause: config.json has use_sliding_window on with max_window_layers, a mixture that this vLLM refuses for Qwen models.
fixes:
  - summary: Set use_sliding_window to false in config.json, as the original Qwen models have it, or pass --disable-sliding-window.
    kind: config
    safety: manual
    operator: {name: set_config, arguments: {values: {use_sliding_window: false}}}
  - summary: Upgrade vLLM to the latest release.
    kind: package
    safety: risky
    command: pip install -U vllm
sources:
  - https://github.com/vllm-project/vllm/issues/15705
  - https://github.com/QwenLM/QwQ/issues/20
example: |
  ValueError: Sliding window for some but all layers is not supported.
