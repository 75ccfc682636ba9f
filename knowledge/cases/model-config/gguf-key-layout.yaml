title: A GGUF metadata key has another type or length
family: model-config
engines: [llama.cpp, ollama]
affected: any
signatures:
  - key (?P<key>[\w.-]+) has wrong (?:array length|type)
  - array length \d+ for key (?P<key>[\w.-]+) exceeds max
cause: "{{ key }} is stored in a form that this build does not read. Ollama's own conversions and those of other llama.cpp versions differ here."
fixes:
  - summary: Download a GGUF converted for current llama.cpp rather than an Ollama blob, or reconvert it with convert_hf_to_gguf.py.
    kind: checkpoint
    safety: manual
  - summary: Update {{ "Ollama" if engine == "ollama" else "llama.cpp" }} to the latest release{% if engine != "ollama" %} (or llama-cpp-python, or the app that bundles it){% endif %}.
    kind: package
    safety: risky
sources:
  - https://github.com/ollama/ollama/issues/17903
  - https://github.com/ollama/ollama/blob/v0.13.5/llama/llama.cpp/src/llama-model-loader.cpp
example: |
  error loading model hyperparameters: key qwen35.rope.dimension_sections has wrong array length; expected 4, got 3
