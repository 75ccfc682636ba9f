title: torch loads an NCCL that is too old
family: dependency
affected: any
signatures:
  - 'undefined symbol:? (?P<symbol>nccl\w+)'
cause: 'torch needs {{ symbol }}, but an older libnccl is loaded: a downgraded nvidia-nccl wheel, both its cu11/cu12/cu13
  variants at once, or a system copy.'
fixes:
  - summary: Uninstall every nvidia-nccl wheel, then reinstall torch so that it brings the matching, newer
      NCCL.
    kind: package
    safety: risky
    command: pip uninstall -y nvidia-nccl-cu11 nvidia-nccl-cu12 nvidia-nccl-cu13 && pip install {{ engine_package }}
  - summary: Keep a system NCCL out of LD_LIBRARY_PATH and LD_PRELOAD.
    kind: env
    safety: safe
    command: unset LD_LIBRARY_PATH LD_PRELOAD
    env:
      LD_LIBRARY_PATH:
      LD_PRELOAD:
sources:
  - https://github.com/vllm-project/vllm/issues/4195
  - https://github.com/pytorch/pytorch/issues/119932
example: |
  ImportError: /srv/env/torch/lib/libtorch_cuda.so: undefined symbol: ncclCommShrink
