title: The NCCL library cannot be loaded
family: dependency
affected: any
signatures:
  - 'libnccl\.so[\d.]*:? cannot open shared object'
  - 'Failed to load NCCL library from'
  - 'name \W?ncclGetVersion\W? is not defined'
  - 'NCCLBackend is not available\. Please install cupy'
cause: libnccl.so.2 is not installed, is damaged, or is not where the engine looks for it.
fixes:
  - summary: Reinstall the nvidia-nccl-cu12 (or -cu13) version that torch pins; vLLM 0.3 needs cupy-cuda12x as
      well.
    kind: package
    safety: risky
    command: uv pip install --reinstall {{ engine_package }}
  - summary: Point VLLM_NCCL_SO_PATH (SGLANG_NCCL_SO_PATH in SGLang) at libnccl.so.2, or add its folder to
      LD_LIBRARY_PATH.
    kind: env
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/4257
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/distributed/device_communicators/pynccl_wrapper.py
example: |
  OSError: libnccl.so.2: cannot open shared object file: No such file or directory
