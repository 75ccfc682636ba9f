title: A JSON value whose quotes a launcher removed
source: https://github.com/lemonade-sdk/lemonade/issues/1939
family: arguments
engine: llama.cpp
model: tiny-qwen3.gguf
command: "{serve} --chat-template-kwargs '{enable_thinking:false}'"
