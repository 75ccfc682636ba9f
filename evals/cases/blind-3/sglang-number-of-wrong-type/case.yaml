title: >-
  A number in the config has the right value but a JSON type that strict validation rejects.
source: https://github.com/sgl-project/sglang/issues/26674
family: model-config
kind: repairable
engine: sglang
model: tiny-own
setup:
  - call: {function: build}
faults:
  - call: {function: damage}
