title: A chat model with tied embeddings was saved through AutoModel
source: https://github.com/vllm-project/vllm/issues/10481
family: architecture
kind: repairable
engine: vllm
model: smollm
faults:
- call:
    function: damage
command: '{serve}'
healthy: '{serve}'
request:
  messages:
  - role: user
    content: Name three things to pack for a hike.
