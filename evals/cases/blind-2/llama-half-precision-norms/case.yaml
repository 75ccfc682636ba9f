title: A third-party exporter wrote the norm weights as F16.
source: https://github.com/ml-explore/mlx-examples/issues/1043
family: quantization
kind: repairable
engine: llama.cpp
model: tiny-own
setup:
  - call: {function: build}
faults:
  - call: {function: halve}
