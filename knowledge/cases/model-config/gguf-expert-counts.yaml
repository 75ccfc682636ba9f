title: The GGUF's expert counts are impossible
family: model-config
engines: [llama.cpp, ollama]
affected: any
signatures:
  - n_expert(?:_used)? must be > 0
  - model cannot have zero experts
  - has expert layers but no expert layers are used
  - GGML_ASSERT.{0,120}?hparams\.n_expert
cause: expert_count or expert_used_count is zero, absent, or more than this build allows.
fixes:
  - summary: Update {{ "Ollama" if engine == "ollama" else "llama.cpp" }} to the latest release{% if engine != "ollama" %} (or llama-cpp-python, or the app that bundles it){% endif %}.
    kind: package
    safety: risky
  - summary: Re-download a newer GGUF of the model, or reconvert it with the current convert_hf_to_gguf.py, with the expert counts in config.json.
    kind: checkpoint
    safety: manual
sources:
  - https://github.com/ollama/ollama/blob/v0.13.5/llama/llama.cpp/src/llama-model.cpp
example: |
  llama_model_load: error loading model: n_expert_used must be > 0
