title: The build expects an output matrix that the model ties
family: checkpoint-mismatch
engines: [llama.cpp, ollama]
affected: any
signatures:
  - (?:missing tensor \W{0,3}output\.weight|tensor \W{0,3}output\.weight\W{0,3} not found)
context:
  - output\.weight
cause: The model shares its embedding with the output layer, so the file has no output.weight. This build predates tied embeddings for the architecture.
fixes:
  - summary: Update {{ "Ollama" if engine == "ollama" else "llama.cpp" }} to the latest release{% if engine != "ollama" %} (or llama-cpp-python, or the app that bundles it){% endif %}.
    kind: package
    safety: risky
  - summary: Re-download a newer GGUF of the model, or reconvert it with the current convert_hf_to_gguf.py.
    kind: checkpoint
    safety: manual
sources:
  - https://github.com/ollama/ollama/issues/9429
example: |
  llama_model_load: error loading model: missing tensor 'output.weight'
