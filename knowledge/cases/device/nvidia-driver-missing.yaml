title: The NVIDIA driver is not there
family: device
affected: any
signatures:
  - 'libcuda\.so\.1:? cannot open shared object'
  - 'libnvidia-ml\.so(?:\.1)?:? cannot open shared object'
  - 'Found no NVIDIA driver on your system'
  - 'NVMLError_(?:LibraryNotFound|DriverNotLoaded)|NVML Shared Library Not Found'
  - 'couldn.t communicate with the NVIDIA driver'
  - 'No such file or directory: \W?nvidia-smi|nvidia-smi(?::| is)? (?:command )?not found'
  - 'cuda driver can.t be loaded'
  - 'CUDA driver is a stub library'
unless:
  - 'Automatically detected platform (?:cpu|rocm|xpu|tpu|npu)'
cause: 'This is a CUDA build, and the NVIDIA driver cannot be reached: the machine has no GPU or no driver,
  or the container was started without them.'
fixes:
  - summary: Run on a GPU machine with the NVIDIA driver installed. A container needs the NVIDIA
      Container Toolkit and --gpus all (on Kubernetes, request nvidia.com/gpu). If nvidia-smi works, put
      the folder of the driver's libcuda.so.1 on LD_LIBRARY_PATH, and no stubs folder.
    kind: hardware
    safety: manual
    command: docker run --gpus all ...
  - summary: On a machine without an NVIDIA GPU, install the CPU build or image of {{ engine_name }}, or the one for your accelerator.
    kind: package
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/15800
  - https://github.com/pytorch/pytorch/blob/v2.14.0/torch/cuda/__init__.py
example: |
  ImportError: libcuda.so.1: cannot open shared object file: No such file or directory
