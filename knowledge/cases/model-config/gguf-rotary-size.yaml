title: The GGUF's rotary size is not its head size
family: model-config
engines: [llama.cpp, ollama]
affected: any
signatures:
  - 'invalid n_rot: (?P<got>\d+), expected (?P<want>\d+)'
cause: The file gives a rotary dimension of {{ got }} and a head size of {{ want }}. The converter or this build ignores the head_dim of config.json.
fixes:
  - summary: Update {{ "Ollama" if engine == "ollama" else "llama.cpp" }} to the latest release{% if engine != "ollama" %} (or llama-cpp-python, or the app that bundles it){% endif %}.
    kind: package
    safety: risky
  - summary: Re-download a newer GGUF of the model, or reconvert it with the current convert_hf_to_gguf.py.
    kind: checkpoint
    safety: manual
sources:
  - https://github.com/ollama/ollama/blob/v0.13.5/llama/llama.cpp/src/llama-model.cpp
example: |
  error loading model hyperparameters: invalid n_rot: 128, expected 160
