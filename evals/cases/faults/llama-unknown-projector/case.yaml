title: A text model with a projector of a type that this build lacks
source: https://github.com/llmmanorg/llmman/pull/415
family: architecture
engine: llama.cpp
model: tiny-qwen3.gguf
faults:
  - add_projector: patch_mixer_v9
command: "{serve} --mmproj model/mmproj-f16.gguf"
allow: [loss]
