title: >-
  A cache snapshot was copied with its relative links intact, so they all point at nothing.
source: https://github.com/keiretsu-labs/kubernetes-manifests/pull/2517
family: access
kind: repairable
engine: vllm
model: tiny-own
setup:
  - call: {function: build}
faults:
  - call: {function: damage}
