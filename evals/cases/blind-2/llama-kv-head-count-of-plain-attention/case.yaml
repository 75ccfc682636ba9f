title: A grouped-query model's metadata counts as many key heads as query heads.
source: https://github.com/xorbitsai/inference/issues/971
family: model-config
kind: repairable
engine: llama.cpp
model: tiny-own
setup:
  - call: {function: build}
faults:
  - call: {function: miscount}
