title: The GGUF converter does not know the architecture
family: architecture
engines: [llama.cpp, ollama]
affected: any
signatures:
  - unsupported architecture \\?"(?P<arch>[A-Z]\w+)
  - hf-to-gguf:Model (?P<arch>\w+) is not supported
  - 'NotImplementedError: Architecture \W{0,3}(?P<arch>\w+)\W{0,3} not supported'
cause: The converter has no rule for {{ arch }}. Ollama imports fewer architectures from safetensors than llama.cpp converts.
fixes:
  - summary: Convert with the latest llama.cpp's convert_hf_to_gguf.py, or download a ready GGUF, and load that.
    kind: checkpoint
    safety: manual
  - summary: Update {{ "Ollama" if engine == "ollama" else "llama.cpp" }} to the latest release{% if engine != "ollama" %} (or llama-cpp-python, or the app that bundles it){% endif %}.
    kind: package
    safety: risky
sources:
  - https://github.com/ollama/ollama/blob/v0.13.5/convert/convert.go
example: |
  converting model
  Error: unsupported architecture "OlmoeForCausalLM"
