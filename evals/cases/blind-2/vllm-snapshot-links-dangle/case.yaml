title: A cache snapshot's links were written relative to the wrong folder and lead nowhere.
source: https://github.com/huggingface/huggingface_hub/issues/1388
family: checkpoint-corrupt
kind: repairable
engine: vllm
model: tiny-own
setup:
  - call: {function: build}
faults:
  - call: {function: relink}
command: vllm serve ./model/snapshots/5d1e07c9b3a84f62e0c7d915a6b48f03c2e7a1d4 {cpu}
healthy: vllm serve ./model/snapshots/5d1e07c9b3a84f62e0c7d915a6b48f03c2e7a1d4 {cpu}
