title: llama.cpp does not know the GGUF's tokenizer model
family: tokenizer
engines: [llama.cpp, ollama]
affected: any
signatures:
  - 'unknown tokenizer: \W{0,3}(?P<kind>[\w.-]*\w)'
cause: tokenizer.ggml.model is {{ kind }}, which this build does not implement.
fixes:
  - summary: Update {{ "Ollama" if engine == "ollama" else "llama.cpp" }} to the latest release{% if engine != "ollama" %} (or llama-cpp-python, or the app that bundles it){% endif %}.
    kind: package
    safety: risky
  - summary: Re-download a newer GGUF of the model, or reconvert it with the current convert_hf_to_gguf.py.
    kind: checkpoint
    safety: manual
sources:
  - https://github.com/ollama/ollama/blob/v0.13.5/llama/llama.cpp/src/llama-vocab.cpp
example: |
  error loading model vocabulary: unknown tokenizer: 'plamo2'
