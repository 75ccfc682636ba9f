title: The GGUF is not a whole model
family: checkpoint-mismatch
engines: [llama.cpp, ollama]
affected: any
signatures:
  - (?:missing tensor \W{0,3}token_embd\.weight|tensor \W{0,3}(?:token_embd|tok_embeddings)\.weight\W{0,3} (?:not found|is missing))
context:
  - token_embd|tok_embeddings
cause: The file lacks even the token embedding. It is a vocabulary-only file, an adapter, or one part of a split model.
fixes:
  - summary: Download the full model GGUF; the ggml-vocab files hold no weights. For a split model, load the first part with the latest llama.cpp, or merge the parts with llama-gguf-split --merge.
    kind: other-model
    safety: manual
  - summary: For an adapter, load the base model and add --lora, or merge it and reconvert with convert_hf_to_gguf.py.
    kind: checkpoint
    safety: manual
sources:
  - https://github.com/ggml-org/llama.cpp/issues/7729
example: |
  llama_model_load: error loading model: check_tensor_dims: tensor 'token_embd.weight' not found
