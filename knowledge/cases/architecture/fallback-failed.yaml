title: A model without native code fails in the Transformers back end
family: architecture
engines: [vllm, sglang]
affected: any
signatures:
  - has no (?:vLLM|SGLang) implementation, falling back to Transformers
  - 'Resolved architecture: Transformers\w+'
  - does not dispatch through the Transformers attention interface|Could not find \W{0,3}ModuleList\W{0,3} in|multiple \W{0,3}ModuleList\W?s in the base model
context:
  - Error\b
confidence: possible
generic: true
cause: This release has no native class for the model and used its generic Transformers back end, which many models do not fit.
fixes:
  - summary: Upgrade {{ engine_name }} to the latest release or a nightly build with native support for the model.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
  - summary: Upgrade transformers, together with {{ engine_name }}.
    kind: package
    safety: risky
    command: pip install -U transformers
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/model_executor/models/transformers/base.py
example: |
  ValueError: Layer 3 does not dispatch through the Transformers attention interface and vLLM has no other way to handle it.
