title: The converter missed the rope_theta of the config beside the GGUF
source: https://github.com/ggml-org/llama.cpp/pull/2768
family: model-config
kind: repairable
engine: llama.cpp
model: smollm.gguf
setup:
- call:
    function: build
faults:
- call:
    function: damage
command: '{serve}'
healthy: '{serve}'
request:
  messages:
  - role: user
    content: Name three things to pack for a hike.
