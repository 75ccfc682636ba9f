title: Draft limits that the help still lists and the parser refuses
source: https://github.com/Mesh-LLM/mesh-llm/issues/571
family: arguments
engine: llama.cpp
model: tiny-qwen2.gguf
command: "{serve} --spec-type ngram-mod --draft-max 64 --draft-min 48"
