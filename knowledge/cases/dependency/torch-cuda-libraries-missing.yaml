title: A CUDA extension is installed beside a torch without CUDA
family: dependency
affected: any
signatures:
  - '(?P<library>libtorch_cuda\w*|libc10_cuda|libtorch_hip)\.so:? cannot open shared object'
cause: The engine's GPU kernels need {{ library }}, and the installed torch is a CPU build or one for other
  hardware.
fixes:
  - summary: Reinstall torch as the CUDA (or ROCm) build that matches the engine's wheel.
    kind: package
    safety: risky
    command: uv pip install --reinstall {{ engine_package }} --torch-backend=auto
  - summary: With no GPU, install the engine's CPU build (VLLM_TARGET_DEVICE=cpu).
    kind: package
    safety: risky
example: |
  ImportError: libtorch_cuda.so: cannot open shared object file: No such file or directory
