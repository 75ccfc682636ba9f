title: A quantized cache on heads that its blocks do not divide
source: https://github.com/ggml-org/llama.cpp/issues/12033
family: quantization
engine: llama.cpp
model: tiny-llama-head-80.gguf
command: "{serve} -ctk q8_0 -ctv q8_0"
