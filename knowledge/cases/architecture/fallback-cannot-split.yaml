title: The Transformers back end cannot split this model
family: architecture
engines: [vllm, sglang]
affected: any
signatures:
  - (?P<cls>\w{1,80})\W{0,3} does not support (?:tensor|pipeline) parallel yet
cause: This release has no native class for the model. Its Transformers fallback found no parallel plan in {{ cls }}.
fixes:
  - summary: Upgrade {{ engine_name }} to the latest release or a nightly build with native support for the model.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
  - summary: Run on one GPU, if the model fits.
    kind: args
    safety: tradeoff
    command: '{{ flag("tp") }} 1'
    args:
      '{{ flag("tp") }}': '1'
    gives_up: gpus
sources:
  - https://github.com/vllm-project/vllm/issues/22126
  - https://github.com/huggingface/transformers/issues/39868
example: |
  ValueError: <class 'transformers.models.acme.modeling_acme.AcmeModel'> does not support tensor parallel yet!
