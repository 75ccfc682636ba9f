title: The generic Transformers back end has no place for some weights
family: architecture
engines: [vllm, sglang]
affected: any
signatures:
  - no module or parameter named \W{0,3}(?P<tensor>[\w.]+)\W{0,3} in Transformers\w*
context:
  - in Transformers
cause: The engine has no native class for this model and fell back to its generic Transformers back end, which has no module for {{ tensor }}.
fixes:
  - summary: Upgrade {{ engine_name }} to the latest release or a nightly build with native support for the model.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
  - summary: Check that architectures in config.json is that of the original model, and remove --model-impl transformers if you passed it.
    kind: config
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/28517
example: |
  ValueError: There is no module or parameter named 'projector' in TransformersForCausalLM
