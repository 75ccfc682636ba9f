title: YaRN is requested with the --rope-scaling flag, which no longer exists.
source: https://github.com/gpustack/gpustack/issues/4236
family: arguments
kind: repairable
engine: vllm
model: tiny-own
setup:
  - call: {function: build}
command: >-
  {serve} --rope-scaling
  '{"rope_type":"yarn","factor":4.0,"original_max_position_embeddings":1024}'
healthy: >-
  {serve} --hf-overrides '{"rope_parameters":
  {"rope_type":"yarn","factor":4.0,"original_max_position_embeddings":1024,
  "rope_theta":10000.0}}'
