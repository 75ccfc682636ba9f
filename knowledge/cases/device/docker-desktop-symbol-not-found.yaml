title: Docker Desktop is too old for the Windows driver
family: device
affected: any
signatures:
  - 'Error 500: named symbol not found'
  - 'failed to initialize CUDA: named symbol not found|cuda(?: driver library)? init failure: 500'
cause: With NVIDIA driver 555 or later, older container toolkits leave out a driver library under WSL,
  and CUDA fails with error 500.
fixes:
  - summary: Update Docker Desktop to 4.31 or later, or nvidia-container-toolkit to 1.14.4 or later.
    kind: package
    safety: manual
  - summary: Until then, go back to NVIDIA driver 552.
    kind: hardware
    safety: manual
sources:
  - https://github.com/AbdBarho/stable-diffusion-webui-docker/issues/694
  - https://github.com/ollama/ollama/issues/6961
example: |
  RuntimeError: Unexpected error from cudaGetDeviceCount(). Error 500: named symbol not found
