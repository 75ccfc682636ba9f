title: The GGUF has tensors that this build does not use
family: checkpoint-mismatch
engines: [llama.cpp, ollama]
affected: any
signatures:
  - 'wrong number of tensors; expected (?P<stored>\d+), got (?P<used>\d+)'
cause: The file holds {{ stored }} tensors and this build uses {{ used }}. It was converted for a newer build (Llama 3.1 added rope_freqs), or packs vision tensors into the same file as Ollama does.
fixes:
  - summary: 'Update {{ {"ollama": "Ollama", "llama.cpp": "llama.cpp"}.get(engine, "llama.cpp or Ollama") }} to the latest release (or the llama-cpp-python, llamafile or LM Studio that bundles it).'
    kind: package
    safety: risky
  - summary: Reconvert the model with this build's converter, or download a GGUF made for llama.cpp with a separate mmproj file.
    kind: checkpoint
    safety: manual
    command: python convert_hf_to_gguf.py MODEL_DIR --outfile model.gguf
sources:
  - https://github.com/lmstudio-ai/lms/issues/68
  - https://github.com/mozilla-ai/llamafile/issues/516
example: |
  llama_model_load: error loading model: done_getting_tensors: wrong number of tensors; expected 340, got 339
