title: llama.cpp rejects the GGUF's hyperparameters
family: model-config
engines: [llama.cpp, ollama]
affected: any
signatures:
  - error loading model hyperparameters
generic: true
cause: The file's metadata does not fit what this build expects of the architecture.
fixes:
  - summary: Update {{ "Ollama" if engine == "ollama" else "llama.cpp" }} to the latest release{% if engine != "ollama" %} (or llama-cpp-python, or the app that bundles it){% endif %}.
    kind: package
    safety: risky
  - summary: Re-download a newer GGUF of the model, or reconvert it with the current convert_hf_to_gguf.py.
    kind: checkpoint
    safety: manual
example: |
  llama_model_load: error loading model: error loading model hyperparameters: invalid value
