title: vLLM finds no device that its build can use
family: device
engines:
  - vllm
affected: any
signatures:
  - 'Failed to infer device type'
  - 'Device string must not be empty'
  - 'No platform detected, vLLM is running on UnspecifiedPlatform'
  - 'UnspecifiedPlatform\W{0,2} object has no attribute'
cause: vLLM detected no platform. Either no GPU and driver are visible to the process, or the wheel was
  built for other hardware; the default wheel is for NVIDIA GPUs only.
fixes:
  - summary: 'Make the GPU visible, so that nvidia-smi works where vLLM runs: install the NVIDIA driver, and
      start a container with --gpus all (on Kubernetes, request nvidia.com/gpu with the nvidia runtime class).
      VLLM_LOGGING_LEVEL=DEBUG shows why each platform was rejected.'
    kind: hardware
    safety: manual
    command: docker run --runtime nvidia --gpus all ...
  - summary: "Without an NVIDIA GPU, install the vLLM build or image for your hardware: CPU (VLLM_TARGET_DEVICE=cpu),
      ROCm with amdsmi, XPU, or the vendor's plugin."
    kind: package
    safety: manual
  - summary: 'Upgrade vLLM: these releases miss the GPU when the pynvml package shadows nvidia-ml-py.'
    kind: package
    safety: risky
    command: pip install -U vllm
    versions: '>=0.7.0,<0.7.3'
sources:
  - https://github.com/vllm-project/vllm/issues/12847
  - https://github.com/vllm-project/vllm/pull/14200
example: |
  RuntimeError: Failed to infer device type, please set the environment variable `VLLM_LOGGING_LEVEL=DEBUG`
