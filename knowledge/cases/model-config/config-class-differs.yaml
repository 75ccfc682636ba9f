title: The config loads as another class than the model needs
family: model-config
engines: [vllm]
affected: any
signatures:
  - Invalid type of HuggingFace config
cause: model_type and architectures in config.json belong to different models, or the checkpoint's own config class replaced the built-in one.
fixes:
  - summary: Upgrade vLLM to the latest release, together with transformers.
    kind: package
    safety: risky
    command: pip install -U vllm
  - summary: Restore the original model_type and architectures in config.json. If the model is built in, omit --trust-remote-code.
    kind: config
    safety: manual
    operator: {name: restore_config, arguments: {keys: [model_type, architectures]}}
sources:
  - https://github.com/vllm-project/vllm/issues/39231
example: |
  TypeError: Invalid type of HuggingFace config. Expected type: <class 'a.AcmeConfig'>, but found type: <class 'b.OtherConfig'>
