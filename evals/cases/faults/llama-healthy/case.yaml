title: A sound trained model with a quantized cache
source: https://github.com/ggml-org/llama.cpp/issues/12033
engine: llama.cpp
model: smollm.gguf
kind: healthy
healthy: &command "{serve} -ctk q8_0 -ctv q8_0 -fa on"
command: *command
