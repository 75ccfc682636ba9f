title: A ZeRO-3 save failed to gather three matrices of the last layer and wrote them empty.
source: https://github.com/OpenRLHF/OpenRLHF/issues/839
family: checkpoint-corrupt
kind: no-repair
engine: vllm
model: tiny-own
setup:
  - call: {function: build}
faults:
  - call: {function: damage}
