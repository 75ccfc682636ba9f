title: The GGUF uses an architecture name that only Ollama has
family: architecture
engines: [llama.cpp, ollama]
affected: any
signatures:
  - unknown model architecture:? \W{0,3}(?P<arch>mllama|gptoss|qwen25vl)\b
context:
  - unknown model architecture
cause: "{{ arch }} is a name from Ollama's own engine. Mainline llama.cpp has no architecture of that name."
fixes:
  - summary: 'Download a GGUF converted for llama.cpp from Hugging Face instead of the Ollama blob. Llama 3.2 Vision has none: use another vision model.'
    kind: other-model
    safety: manual
    engines: [llama.cpp]
  - summary: Run the file with the latest Ollama; update Ollama if it is the one that refuses.
    kind: package
    safety: risky
sources:
  - https://github.com/ggml-org/llama.cpp/issues/14951
example: |
  llama_model_load: error loading model: error loading model architecture: unknown model architecture: 'gptoss'
