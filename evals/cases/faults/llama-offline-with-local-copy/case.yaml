title: A Hub repository is named offline, and its file was downloaded to a local folder
source: https://github.com/ggml-org/llama.vscode/issues/23
family: access
engine: llama.cpp
model: tiny-qwen2.gguf
faults:
  - move: {source: model/model.gguf, target: model/tiny-qwen2-f32.gguf}
  - move: {source: model, target: Tiny-Qwen2-GGUF}
  - work_is_home:
command: llama-server -hf example/Tiny-Qwen2-GGUF --hf-file tiny-qwen2-f32.gguf {cpu}
