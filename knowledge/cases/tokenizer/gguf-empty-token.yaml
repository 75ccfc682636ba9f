title: The GGUF's vocabulary has an empty token
family: tokenizer
engines: [llama.cpp, ollama]
affected: any
signatures:
  - (?:codepoints|cpts)_from_utf8\(word\)\.size\(\) > 0
cause: A token is empty or a NUL character, which this build cannot load.
fixes:
  - summary: Update {{ "Ollama" if engine == "ollama" else "llama.cpp" }} to the latest release{% if engine != "ollama" %} (or llama-cpp-python, or the app that bundles it){% endif %}.
    kind: package
    safety: risky
  - summary: Re-download a newer GGUF of the model, or reconvert it with the current convert_hf_to_gguf.py.
    kind: checkpoint
    safety: manual
sources:
  - https://github.com/ggml-org/llama.cpp/issues/5112
  - https://github.com/ggml-org/llama.cpp/issues/4360
example: |
  GGML_ASSERT: llama.cpp:3000: codepoints_from_utf8(word).size() > 0
