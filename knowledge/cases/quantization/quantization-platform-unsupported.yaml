title: The quantization method is not available on this platform
family: quantization
affected: any
signatures:
  - '(?<![\w-])(?P<method>[\w-]{1,30}) quantization is (?:currently )?not supported (?:in|on) (?:ROCm|cpu|xpu|tpu|npu|hpu|neuron)'
  - 'quantization is supported only on'
  - 'on CPU requires that CPU has AMX support'
cause: >-
  The kernels for {{ method or "this method" }} are not built for this kind of device in this release.
fixes:
  - summary: Serve the unquantized checkpoint, or a quantization that this platform supports.
    kind: other-model
    safety: manual
  - summary: Upgrade {{ engine_name }} to a build with more methods for this platform.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/platforms/interface.py
example: |
  ValueError: bitsandbytes quantization is currently not supported in rocm.
