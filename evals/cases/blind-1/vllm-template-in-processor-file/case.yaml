title: The chat template is only in the legacy chat_template.json
source: https://github.com/QwenLM/Qwen3-Omni/issues/105
family: tokenizer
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
