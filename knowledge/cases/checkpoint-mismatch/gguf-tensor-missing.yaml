title: The GGUF lacks a tensor that this build expects
family: checkpoint-mismatch
engines: [llama.cpp, ollama]
affected: any
signatures:
  - missing tensor \W{0,3}(?P<tensor>[\w.]*\w)
  - tensor \W{0,3}(?P<tensor>[\w.]+\.(?:weight|bias))\W{0,3} (?:not found|is missing from model)
unless:
  - missing tensor \W{0,3}(?:blk\.0\.ffn_\w+_exps|info mapping)
cause: The loader needs {{ tensor }}, which the file lacks. The model is a newer variant than this build knows, or the file comes from an older or faulty converter.
fixes:
  - summary: Update {{ "Ollama" if engine == "ollama" else "llama.cpp" }} to the latest release{% if engine != "ollama" %} (or llama-cpp-python, or the app that bundles it){% endif %}.
    kind: package
    safety: risky
  - summary: Re-download a newer GGUF of the model, or reconvert it with the current convert_hf_to_gguf.py.
    kind: checkpoint
    safety: manual
sources:
  - https://github.com/ggml-org/llama.cpp/issues/23033
  - https://github.com/abetlen/llama-cpp-python/issues/1105
  - https://github.com/ollama/ollama/blob/v0.13.5/llama/llama.cpp/src/llama-model.cpp
example: |
  llama_model_load: error loading model: missing tensor 'blk.0.attn_q_norm.weight'
