title: The GGUF has no BPE merges
family: tokenizer
engines: [llama.cpp, ollama]
affected: any
signatures:
  - cannot find tokenizer merges
cause: The converter wrote no merges. transformers 4.45 changed their form in tokenizer.json, and older converters skipped them.
fixes:
  - summary: Re-download a newer GGUF of the model, or reconvert it with the current convert_hf_to_gguf.py (update llama.cpp or Ollama first).
    kind: checkpoint
    safety: manual
    operator: {name: restore_gguf_vocabulary}
  - summary: Or convert with the base model's tokenizer.json, or one saved with transformers==4.44.2.
    kind: checkpoint
    safety: manual
sources:
  - https://github.com/ollama/ollama/issues/7038
  - https://github.com/ollama/ollama/blob/v0.13.5/llama/llama.cpp/src/llama-vocab.cpp
example: |
  error loading model: error loading model vocabulary: cannot find tokenizer merges in model file
