title: The old pynvml package shadows nvidia-ml-py
family: dependency
affected: any
signatures:
  - 'module \W?pynvml[\w.]*\W{0,2} (?:object )?has no attribute \W{0,2}\w+'
  - 'You are using a deprecated \W?pynvml\W? package.{0,400}?Error'
cause: pynvml and nvidia-ml-py both install a module named pynvml, and the one that is loaded lacks what the
  engine calls.
fixes:
  - summary: Uninstall pynvml and reinstall nvidia-ml-py.
    kind: package
    safety: risky
    command: pip uninstall -y pynvml && pip install -U --force-reinstall nvidia-ml-py
    engines:
      - vllm
      - sglang
  - summary: For an old TensorRT-LLM, downgrade pynvml below 12 (11.5.0); or upgrade {{ engine_name }}.
    kind: package
    safety: risky
    packages: ['pynvml<12']
    command: pip install "pynvml<12"
sources:
  - https://github.com/vllm-project/vllm/pull/7852
  - https://github.com/vllm-project/vllm/issues/12386
  - https://github.com/NVIDIA/TensorRT-LLM/pull/2570
example: |
  AttributeError: module 'pynvml' has no attribute 'nvmlDeviceGetCudaComputeCapability'
