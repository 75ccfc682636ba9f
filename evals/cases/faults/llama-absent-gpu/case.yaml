title: A command that names a GPU, on a host with none
source: https://github.com/gpustack/gpustack/issues/2125
family: device
engine: llama.cpp
model: tiny-qwen3.gguf
command: "{serve} --device CUDA0"
