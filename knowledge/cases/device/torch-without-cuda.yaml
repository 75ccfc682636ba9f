title: torch was built without GPU support
family: device
affected: any
signatures:
  - 'Torch not compiled with (?:CUDA|XPU) enabled'
  - 'PyTorch was compiled without CUDA support'
  - 'torch\._C\W{0,2} has no attribute \W{0,2}_cuda_\w+'
  - 'PyTorch is not linked with support for (?:cuda|xpu) devices'
cause: The engine asks for a GPU, and the installed torch is a CPU-only build.
fixes:
  - summary: Reinstall the CUDA build of torch in the version that the engine pins, best in a fresh
      environment.
    kind: package
    safety: manual
    command: uv pip install --reinstall {{ engine_package }} --torch-backend=auto
  - summary: On a machine without an NVIDIA GPU (a Mac, for one), use the engine's CPU build, with
      --device cpu where it has that flag.
    kind: package
    safety: manual
sources:
  - https://github.com/pytorch/pytorch/blob/v2.14.0/torch/cuda/__init__.py
example: |
  AssertionError: Torch not compiled with CUDA enabled
