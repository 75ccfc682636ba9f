title: Calling code passes an option that this release does not have
family: arguments
affected: any
signatures:
  - '(?:EngineArgs|ServerArgs|LLM|LlmArgs)\.?_{0,2}(?:init)?_{0,2}\(\) got an unexpected keyword argument \W(?P<name>\w+)'
  - '(?:EngineArgs|ServerArgs)\(.{0,200}?TypeError: \S{0,8}init\S{0,4} got an unexpected keyword argument \W(?P<name>\w+)'
  - 'init\S{0,4} got an unexpected keyword argument \W(?P<name>limit_mm_per_prompt|mm_processor_kwargs|enable_(?:lora|prefix_caching|sleep_mode|chunked_prefill)|(?:worker|engine)_use_ray|disable_log_requests|swap_space|hf_overrides|max_model_len|enforce_eager|guided_decoding_backend|speculative_\w+)\b'
context:
  - 'unexpected keyword'
cause: >-
  The calling code was written for another release of the engine, in which {{ name }} was an option.
fixes:
  - summary: >-
      Upgrade {{ engine_name }} if {{ name }} is a newer option; if it was removed, install the version
      that the calling project pins, or upgrade that project.
    kind: package
    safety: risky
  - summary: Remove {{ name }} from the call, or rename it to the current option.
    kind: args
    safety: tradeoff
sources:
  - https://github.com/hiyouga/LlamaFactory/issues/6654
example: |
  TypeError: EngineArgs.__init__() got an unexpected keyword argument 'worker_use_ray'
