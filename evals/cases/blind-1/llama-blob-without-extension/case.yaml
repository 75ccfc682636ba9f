title: A model is served from a blob that is named by its digest
source: https://github.com/ggml-org/llama.cpp/pull/11255
kind: healthy
engine: llama.cpp
model: tiny-own
setup:
- call:
    function: build
command: llama-server -m model/blobs/sha256-f972c22156175a621624e32319c87e00abaa94cb0b0c41638dd65704a71e8856 {cpu}
healthy: llama-server -m model/blobs/sha256-f972c22156175a621624e32319c87e00abaa94cb0b0c41638dd65704a71e8856 {cpu}
