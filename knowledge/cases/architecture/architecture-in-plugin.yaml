title: The architecture has moved to a vLLM plugin
family: architecture
engines: [vllm]
affected: any
signatures:
  - Model architecture \W{0,3}(?P<arch>\w+)\W{0,3} is not supported in-tree anymore
cause: vLLM no longer ships {{ arch }}; a separate plugin provides it.
fixes:
  - summary: Install the plugin that vLLM's registry names for it (vllm-project/bart-plugin for BART, mBART and Florence-2).
    kind: package
    safety: manual
  - summary: Or use an older vLLM that still has the architecture built in.
    kind: package
    safety: risky
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/model_executor/models/registry.py
example: |
  ValueError: Model architecture BartModel is not supported in-tree anymore. Please install the plugin
