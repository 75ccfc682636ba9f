title: A script's quotes make one argument of a flag and its value
source: https://github.com/containers/ramalama/issues/925
family: arguments
engine: llama.cpp
model: tiny-qwen2.gguf
healthy: "{serve} --chat-template chatml"
command: "{serve} '--chat-template chatml'"
