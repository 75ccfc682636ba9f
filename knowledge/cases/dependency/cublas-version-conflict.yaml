title: Two cuBLAS versions are mixed
family: dependency
engines:
  - vllm
  - sglang
  - tgi
  - tensorrt-llm
affected: any
signatures:
  - 'CUBLAS_STATUS_INVALID_VALUE when calling'
  - 'libcublas\w*\.so[\d.]*: (?:undefined )?symbol:? \w+'
confidence: possible
cause: libcublas and libcublasLt come from different CUDA releases, usually one from torch's wheel and one
  through LD_LIBRARY_PATH.
fixes:
  - summary: Unset LD_LIBRARY_PATH so that torch uses only its own CUDA libraries.
    kind: env
    safety: safe
    command: unset LD_LIBRARY_PATH
    env:
      LD_LIBRARY_PATH:
  - summary: Install the nvidia-cublas-cu12 version of the system toolkit, or the torch build that matches it
      (cu129 for CUDA 12.9).
    kind: package
    safety: risky
sources:
  - https://github.com/vllm-project/vllm/issues/35608
  - https://github.com/pytorch/pytorch/issues/174949
example: |
  RuntimeError: CUDA error: CUBLAS_STATUS_INVALID_VALUE when calling `cublasGemmEx( handle, opa, opb, m, n, k)`
