title: torchvision does not match torch
family: dependency
affected: any
signatures:
  - 'operator torchvision::\w+ does not exist'
  - 'partially initialized module \W?torchvision\W.{0,200}?has no attribute'
  - 'PyTorch and torchvision were compiled with different CUDA'
  - 'Couldn.t load custom C\+\+ ops'
cause: torchvision was built for another torch version or variant (CPU, CUDA, ROCm), so its operators do not
  load.
fixes:
  - summary: Reinstall torch and torchvision together, in the matching versions and CUDA build that the engine
      pins.
    kind: package
    safety: risky
    command: uv pip install --reinstall-package torch --reinstall-package torchvision {{ engine_package }} --torch-backend=auto
  - summary: Reinstall {{ engine_name }} in a fresh virtual environment, so that it brings
      the matching versions of torch and every package that it pins; or use its official Docker image.
    kind: package
    safety: risky
    command: uv venv fresh && uv pip install --python fresh {{ engine_package }}
      --torch-backend=auto
sources:
  - https://github.com/vllm-project/vllm/issues/7940
  - https://github.com/vllm-project/vllm/issues/15372
example: |
  RuntimeError: operator torchvision::nms does not exist
