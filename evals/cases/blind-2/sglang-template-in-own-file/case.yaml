title: >-
  The chat template is only in chat_template.jinja, and the weights are float32 shards.
source: https://github.com/hiyouga/LlamaFactory/issues/9668
kind: healthy
engine: sglang
model: tiny-own
setup:
  - call: {function: build}
command: '{serve} --served-model-name tuned --dtype bfloat16'
healthy: '{serve} --served-model-name tuned --dtype bfloat16'
