title: The GGUF's embedding and vocabulary differ in size
family: checkpoint-mismatch
engines: [llama.cpp, ollama]
affected: any
signatures:
  - tensor \W{0,3}(?:token_embd|output)\.weight\W{0,3} has wrong shape; expected \d+, (?P<want>\d+), got \d+, (?P<got>\d+)
cause: The metadata gives {{ want }} tokens, but the embedding has {{ got }} rows. Added or padding tokens were lost in conversion.
fixes:
  - summary: Reconvert with the current convert_hf_to_gguf.py, with vocab_size {{ got }} in config.json and the fine-tune's own tokenizer files (added_tokens.json), or download a fixed GGUF.
    kind: checkpoint
    safety: manual
  - summary: Update {{ "Ollama" if engine == "ollama" else "llama.cpp" }} to the latest release{% if engine != "ollama" %} (or llama-cpp-python, or the app that bundles it){% endif %}.
    kind: package
    safety: risky
sources:
  - https://github.com/ollama/ollama/blob/v0.13.5/llama/llama.cpp/src/llama-model-loader.cpp
example: |
  error loading model: check_tensor_dims: tensor 'token_embd.weight' has wrong shape; expected 4096, 32002, got 4096, 32000, 1, 1
