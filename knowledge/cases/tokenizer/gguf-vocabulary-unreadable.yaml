title: llama.cpp cannot load the GGUF's vocabulary
family: tokenizer
engines: [llama.cpp, ollama]
affected: any
signatures:
  - error loading model ?vocabulary
generic: true
cause: The file's tokenizer data does not fit this build.
fixes:
  - summary: Update {{ "Ollama" if engine == "ollama" else "llama.cpp" }} to the latest release{% if engine != "ollama" %} (or llama-cpp-python, or the app that bundles it){% endif %}.
    kind: package
    safety: risky
  - summary: Re-download a newer GGUF of the model, or reconvert it with the current convert_hf_to_gguf.py.
    kind: checkpoint
    safety: manual
sources:
  - https://github.com/ggml-org/llama.cpp/issues/13613
example: |
  llama_model_load: error loading model: error loading model vocabulary: std::bad_cast
