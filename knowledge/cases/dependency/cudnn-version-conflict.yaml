title: torch finds another cuDNN than it was built with
family: dependency
affected: any
signatures:
  - 'cuDNN version incompatibility'
  - 'CUDNN_STATUS_(?:SUBLIBRARY_(?:VERSION_MISMATCH|LOADING_FAILED)|VERSION_MISMATCH)'
  - 'libcudnn\w*\.so[\d.]*: undefined symbol'
cause: A system cuDNN on LD_LIBRARY_PATH is loaded in place of the one that torch ships.
fixes:
  - summary: Remove the system cuDNN from LD_LIBRARY_PATH.
    kind: env
    safety: safe
    command: unset LD_LIBRARY_PATH
    env:
      LD_LIBRARY_PATH:
  - summary: Reinstall the nvidia-cudnn-cu12 (or -cu13) version that matches torch.
    kind: package
    safety: risky
sources:
  - https://github.com/pytorch/pytorch/blob/v2.14.0/torch/backends/cudnn/__init__.py
example: |
  RuntimeError: cuDNN version incompatibility: PyTorch was compiled against (9, 10, 2) but found runtime version (9, 3, 0).
