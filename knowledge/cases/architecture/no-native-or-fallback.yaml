title: Neither the engine nor its Transformers back end can run the model
family: architecture
engines: [vllm, sglang]
affected: any
signatures:
  - (?P<arch>\w{1,80})\W{0,3} has no (?:vLLM|SGLang) implementation,? and
  - Transformers implementation of \W{0,3}(?P<arch>\w+)\W{0,3} is not compatible
  - Cannot find model module\. \W{0,3}(?P<arch>\w+)\W{0,3} is not a registered model
cause: The engine has no code of its own for {{ arch }}, and the Transformers class is absent or lacks the attention interface that the fallback needs.{% if engine != "sglang" and first_version(arch) %} vLLM has it from {{ first_version(arch) }} on.{% endif %}
fixes:
  - summary: Upgrade {{ engine_name }} to the latest release or a nightly build with native support, together with transformers.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
  - summary: If the model is a renamed form of a supported one, set architectures in config.json to that class. Otherwise use the model authors' plugin or fork, or run it with Transformers.
    kind: config
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/15046
  - https://github.com/sgl-project/sglang/issues/12835
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/model_executor/models/registry.py
example: |
  ValueError: AcmeForCausalLM has no vLLM implementation and the Transformers implementation is not compatible with vLLM.
