title: Four slots divide the context, so a prompt shorter than the stated size is refused.
source: https://github.com/ggml-org/llama.cpp/issues/11681
family: arguments
kind: repairable
engine: llama.cpp
model: smollm.gguf
command: llama-server -m model/model.gguf -c 1024 -t 1 --parallel 4
healthy: llama-server -m model/model.gguf -c 4096 -t 1 --parallel 4
request:
  max_tokens: 8
  temperature: 0
  prompt: >-
    The ferry leaves the north pier at dawn and returns after the evening market has closed. The
    ferry leaves the north pier at dawn and returns after the evening market has closed. The ferry
    leaves the north pier at dawn and returns after the evening market has closed. The ferry
    leaves the north pier at dawn and returns after the evening market has closed. The ferry
    leaves the north pier at dawn and returns after the evening market has closed. The ferry
    leaves the north pier at dawn and returns after the evening market has closed. The ferry
    leaves the north pier at dawn and returns after the evening market has closed. The ferry
    leaves the north pier at dawn and returns after the evening market has closed. The ferry
    leaves the north pier at dawn and returns after the evening market has closed. The ferry
    leaves the north pier at dawn and returns after the evening market has closed. The ferry
    leaves the north pier at dawn and returns after the evening market has closed. The ferry
    leaves the north pier at dawn and returns after the evening market has closed. The ferry
    leaves the north pier at dawn and returns after the evening market has closed. The ferry
    leaves the north pier at dawn and returns after the evening market has closed. The ferry
    leaves the north pier at dawn and returns after the evening market has closed. The ferry
    leaves the north pier at dawn and returns after the evening market has closed. The ferry
    leaves the north pier at dawn and returns after the evening market has closed. The ferry
    leaves the north pier at dawn and returns after the evening market has closed. The ferry
    leaves the north pier at dawn and returns after the evening market has closed. The ferry
    leaves the north pier at dawn and returns after the evening market has closed. The ferry
    leaves the
