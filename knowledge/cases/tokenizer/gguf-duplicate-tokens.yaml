title: The GGUF's vocabulary has duplicate tokens
family: tokenizer
engines: [llama.cpp, ollama]
affected: any
signatures:
  - id_to_token\.size\(\) == (?:vocab\.)?token_to_id\.size
cause: Two token ids have the same text, usually because added tokens repeat existing ones.
fixes:
  - summary: Re-download a newer GGUF of the model, or reconvert it with the current convert_hf_to_gguf.py, after removing duplicate added tokens from the tokenizer files.
    kind: checkpoint
    safety: manual
  - summary: Update {{ "Ollama" if engine == "ollama" else "llama.cpp" }} to the latest release{% if engine != "ollama" %} (or llama-cpp-python, or the app that bundles it){% endif %}.
    kind: package
    safety: risky
sources:
  - https://github.com/ggml-org/llama.cpp/issues/25739
  - https://github.com/ggml-org/llama.cpp/issues/5669
example: |
  llama-vocab.cpp:2100: GGML_ASSERT(id_to_token.size() == token_to_id.size()) failed
