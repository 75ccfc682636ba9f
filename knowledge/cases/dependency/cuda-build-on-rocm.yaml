title: A CUDA build is installed on an AMD machine
family: dependency
engines: [vllm, sglang]
affected: any
signatures:
  - '(?P<library>lib(?:cuda|cudart|cublas\w*|cudnn\w*|cusparse\w*|nvidia-ml|nvrtc|c10_cuda|torch_cuda)\.so)[.\d]*:? cannot open shared object'
  - 'Found no NVIDIA driver|NVML Shared Library Not Found|Failed to infer device type'
context:
  - 'rocm|\bgfx\d|Instinct|Radeon|\bMI\d{2,3}'
when: platform == "rocm"
cause: >-
  This machine has an AMD GPU, and the installed {{ engine_name }} or its torch is a CUDA build, as the
  wheels that pip installs by default are.
fixes:
  - summary: Install the ROCm build of {{ engine_name }} and of torch in a new environment, or use the project's ROCm image.
    kind: package
    safety: manual
example: |
  GPU: AMD Instinct MI300X (gfx942)
  vllm serve acme/chat
  ImportError: libcuda.so.1: cannot open shared object file: No such file or directory
