title: The launch stretches positions with a rotary scaling flag that the engine no longer has.
source: https://github.com/vllm-project/vllm/issues/10537
family: arguments
kind: repairable
engine: vllm
model: smollm
command: '{serve} --rope-scaling ''{"type": "linear", "factor": 2.0}'''
healthy: >-
  {serve} --hf-overrides '{"rope_parameters": {"rope_type": "linear", "factor": 2.0, "rope_theta":
  100000}}'
