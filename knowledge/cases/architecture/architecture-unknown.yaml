title: vLLM's registry lacks the model's architecture
family: architecture
engines: [vllm]
affected: any
signatures:
  - Model architectures? \[?\W{0,3}(?P<arch>\w+)[^\]]{0,200}?\]? (?:are|is) not supported for now
unless:
  - Error in (?:inspecting|loading) model architecture
when: engine != "sglang" and not has_architecture(arch)
cause: config.json names {{ arch }}, which this vLLM does not implement.{% if first_version(arch) %} vLLM has it from {{ first_version(arch) }} on.{% endif %}
fixes:
  - summary: Upgrade vLLM to {{ first_version(arch) }} or later.
    kind: package
    safety: risky
    command: pip install -U "vllm>={{ first_version(arch) }}"
    when: first_version(arch)
    packages: ['vllm>={{ first_version(arch) }}']
  - summary: Upgrade vLLM to the latest release, or to a nightly build for a model that is only days old.
    kind: package
    safety: risky
    command: pip install -U vllm
    when: not first_version(arch)
  - summary: If the model is a renamed form of a supported one, set architectures in config.json to that class, or pass it with --hf-overrides. Otherwise try --model-impl transformers, or a supported model.
    kind: config
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/10990
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/model_executor/models/registry.py
example: |
  ValueError: Model architectures ['Qwen3MoeForCausalLM'] are not supported for now. Supported architectures: ['BloomForCausalLM']
