title: A ZeRO-3 run saved the attention matrices of one layer as empty tensors.
source: https://github.com/OpenRLHF/OpenRLHF/issues/839
family: checkpoint-corrupt
kind: no-repair
engine: vllm
model: tiny-own
setup:
  - call: {function: build}
faults:
  - call: {function: empty}
