title: A feature needs another GPU generation
family: device
affected: any
signatures:
  - '(?:requires?|only supported (?:on|for|with)|only supports?|needs?) .{0,50}?(?:compute capability|\bsm_?\d{2,3}|Hopper|Ampere|Blackwell)'
  - 'Unsupported (?:GPU|CUDA|SM|device) (?:arch\w*|version|capability|type)|Unsupported compute capability'
  - 'not supported on (?:this|the current|your) (?:GPU|device|platform|hardware)'
  - '(?:is not supported|not implemented) (?:on|by|for) (?:ROCm|CPU|XPU|TPU|HIP|NPU)\b'
confidence: possible
generic: true
cause: Something that the model or a flag selects has no kernel for this device.
fixes:
  - summary: Turn off the feature or back end that the message names, or upgrade {{ engine_name }}, which may have a fallback.
    kind: args
    safety: manual
  - summary: Use a GPU of the generation that the message asks for.
    kind: hardware
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/platforms/rocm.py
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/platforms/cpu.py
example: |
  RuntimeError: This fused kernel requires compute capability 9.0
