title: The GGUF's metadata lacks a required key
family: model-config
engines: [llama.cpp, ollama]
affected: any
signatures:
  - 'key not found in model: (?!tokenizer\.)(?P<key>[\w.-]*\w)'
cause: This build needs {{ key }} in the metadata. The file was converted before that key existed, or for another runtime.
fixes:
  - summary: Re-download a newer GGUF of the model, or reconvert it with the current convert_hf_to_gguf.py.
    kind: checkpoint
    safety: manual
  - summary: Update {{ "Ollama" if engine == "ollama" else "llama.cpp" }} if the file is the newer of the two. In llama.cpp, --override-kv {{ key }}=TYPE:VALUE can supply the value from the original config.json.
    kind: package
    safety: risky
sources:
  - https://github.com/ngxson/wllama/issues/106
  - https://github.com/ollama/ollama/blob/v0.13.5/llama/llama.cpp/src/llama-model-loader.cpp
example: |
  llama_model_load: error loading model: error loading model hyperparameters: key not found in model: gemma3.attention.layer_norm_rms_epsilon
