title: The GGUF holds a tensor or key twice
family: checkpoint-corrupt
engines: [llama.cpp, ollama]
affected: any
signatures:
  - 'duplicated? tensor name|invalid model: tensor [''"`]?[\w.]+[''"`]? is duplicated|gguf_init\w{0,20}: duplicate key'
cause: The file lists one name twice, usually because two sets of weights lay in the folder that was converted.
fixes:
  - summary: Leave one set of weights in the folder and reconvert it, or download another GGUF.
    kind: checkpoint
    safety: manual
    command: python convert_hf_to_gguf.py MODEL_DIR --outfile model.gguf
sources:
  - https://github.com/ollama/ollama/blob/v0.13.5/ml/backend/ggml/ggml/src/gguf.cpp
  - https://github.com/ollama/ollama/blob/v0.13.5/llama/llama.cpp/src/llama-model-loader.cpp
example: |
  llama_model_load: error loading model: invalid model: tensor 'token_embd.weight' is duplicated
