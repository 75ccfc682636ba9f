title: VLLM_CPU_KVCACHE_SPACE is a whole number written with a decimal point.
source: https://github.com/vllm-project/vllm/issues/35967
family: arguments
kind: repairable
engine: vllm
model: tiny-own
setup:
  - call: {function: build}
  - env:
      VLLM_CPU_KVCACHE_SPACE: "1"
faults:
  - env:
      VLLM_CPU_KVCACHE_SPACE: "1.0"
command: vllm serve ./model --enforce-eager --max-model-len 512
healthy: vllm serve ./model --enforce-eager --max-model-len 512
