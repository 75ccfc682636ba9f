title: The NVIDIA driver is older than the build's CUDA
family: device
affected: any
signatures:
  - 'NVIDIA driver on your system is too old(?: \(found version (?P<found>\d+)\))?'
  - 'CUDA driver version is insufficient for CUDA runtime version'
  - 'cudaErrorInsufficientDriver|cudaErrorCallRequiresNewerDriver'
  - 'API call is not supported in the installed CUDA driver'
  - 'nvidia driver is too old'
  - 'undefined symbol:? (?:cuTensorMapEncodeTiled|cuModuleGetFunction|cuGreenCtx\w+|cuLaunchKernelEx|cuGetProcAddress_v2|nvmlDevice\w+)'
cause: The driver{% if found %} supports CUDA {{ found // 1000 }}.{{ found % 1000 // 10 }} at most and{%
  endif %} is too old for the CUDA version that the engine and torch were built with.
fixes:
  - summary: 'Upgrade the NVIDIA driver on the host: 525 or later for CUDA 12, 580 or later for CUDA 13. Data-centre
      GPUs can use the cuda-compat package instead.'
    kind: hardware
    safety: manual
  - summary: Or install the wheel or image built for an older CUDA that matches the driver{% if found %}
      (cu{{ found // 1000 }}{{ found % 1000 // 10 }}){% endif %}, which may be an older release of the
      engine.
    kind: package
    safety: manual
    command: uv pip install {{ engine_package }} --torch-backend=auto
sources:
  - https://github.com/vllm-project/vllm/issues/1907
  - https://github.com/ollama/ollama/issues/6604
example: |
  RuntimeError: The NVIDIA driver on your system is too old (found version 12040). Please update your GPU driver.
