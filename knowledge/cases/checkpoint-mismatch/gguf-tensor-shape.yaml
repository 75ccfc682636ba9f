title: A GGUF tensor's shape is not what the metadata implies
family: checkpoint-mismatch
engines: [llama.cpp, ollama]
affected: any
signatures:
  - tensor \W{0,3}(?P<tensor>[\w.]+)\W{0,3} has wrong shape
cause: '{{ tensor }} has another shape than this build derives from the metadata. The build predates this variant of the model, or the conversion wrote wrong sizes.'
fixes:
  - summary: Update {{ "Ollama" if engine == "ollama" else "llama.cpp" }} to the latest release{% if engine != "ollama" %} (or llama-cpp-python, or the app that bundles it){% endif %}.
    kind: package
    safety: risky
  - summary: Re-download a newer GGUF of the model, or reconvert it with the current convert_hf_to_gguf.py, from a config.json that matches the weights.
    kind: checkpoint
    safety: manual
sources:
  - https://github.com/ggml-org/llama.cpp/issues/9235
  - https://github.com/lemonade-sdk/lemonade/pull/1346
example: |
  llama_model_load: error loading model: check_tensor_dims: tensor 'blk.0.attn_q.weight' has wrong shape; expected 5120, 5120, got 5120, 4096, 1, 1
