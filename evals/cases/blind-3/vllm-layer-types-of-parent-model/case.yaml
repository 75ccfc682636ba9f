title: A shrunken model's config still lists a layer type for every layer of its parent.
source: https://github.com/vllm-project/vllm/pull/38247
family: model-config
kind: repairable
engine: vllm
model: tiny-own
setup:
  - call: {function: build}
faults:
  - call: {function: damage}
