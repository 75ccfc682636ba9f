title: A GGUF repository was given as the model
family: model-config
affected: any
signatures:
  - does not appear to have a file named \W{0,3}config\.json
  - No supported config format found
  - Could not detect config format
  - Should have a \W{0,3}model_type\W{0,3} key
  - Could not find config\.json for remote GGUF
context:
  - gguf\S{0,60} does not appear|(?:found|model) in \S{0,200}gguf|remote GGUF
cause: The repository or folder holds only GGUF files, and no config.json.
fixes:
  - summary: 'Download one .gguf file and pass its path as the model, with {{ {"sglang": "--tokenizer-path", "tgi": "--tokenizer-name"}.get(engine, "--tokenizer") }} (and in vLLM --hf-config-path) naming the original repository.'
    kind: args
    safety: manual
  - summary: Serve the original safetensors model or an AWQ or GPTQ form, or run the GGUF with llama.cpp.
    kind: other-model
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/8401
  - https://github.com/vllm-project/vllm/pull/29137
example: |
  OSError: acme/chat-7b-GGUF does not appear to have a file named config.json.
