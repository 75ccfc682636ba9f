title: llama.cpp does not know the GGUF's pre-tokenizer
family: tokenizer
engines: [llama.cpp, ollama]
affected: any
signatures:
  - unknown pre-tokenizer type:? \W{0,3}(?P<kind>[\w.-]*\w)
cause: The file names the pre-tokenizer {{ kind }}, which was added after this build.
fixes:
  - summary: Update {{ "Ollama" if engine == "ollama" else "llama.cpp" }} to the latest release{% if engine != "ollama" %} (or llama-cpp-python, or the app that bundles it){% endif %}.
    kind: package
    safety: risky
  - summary: Download a GGUF converted with mainline llama.cpp, or reconvert it. Overriding tokenizer.ggml.pre with another name changes how text is split.
    kind: checkpoint
    safety: manual
sources:
  - https://github.com/lmstudio-ai/lmstudio-bug-tracker/issues/350
example: |
  llama_model_load: error loading model: error loading model vocabulary: unknown pre-tokenizer type: 'tekken'
