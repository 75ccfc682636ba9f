title: llama.cpp does not know the GGUF's architecture
family: architecture
engines: [llama.cpp, ollama]
affected: any
signatures:
  - unknown model architecture:? [^\w\s]{0,3}(?P<arch>[\w.-]*\w)
cause: The file's general.architecture is {{ arch }}, which this build does not implement. Usually the model is newer than the build.
fixes:
  - summary: Update {{ "Ollama" if engine == "ollama" else "llama.cpp" }} to the latest release{% if engine != "ollama" %} (or llama-cpp-python, or the app that bundles it){% endif %}.
    kind: package
    safety: risky
  - summary: '{% if engine == "ollama" %}Pull the model from the Ollama library instead of importing a GGUF with a separate vision file, or run that GGUF with llama.cpp.{% else %}Use the build that the GGUF''s model card names for {{ arch }}, which may be a pull request or a fork. If the file was made for Ollama, download one converted with mainline llama.cpp.{% endif %}'
    kind: other-model
    safety: manual
sources:
  - https://github.com/abetlen/llama-cpp-python/issues/1994
  - https://github.com/ollama/ollama/issues/15546
  - https://github.com/ollama/ollama/blob/v0.13.5/llama/llama.cpp/src/llama-model.cpp
example: |
  llama_model_load: error loading model: error loading model architecture: unknown model architecture: 'qwen3next'
