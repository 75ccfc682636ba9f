title: Kernels are compiled at start-up and there is no nvcc
family: dependency
affected: any
signatures:
  - 'Could not find nvcc'
  - 'nvcc\W{0,2} (?:command )?not found'
  - 'No such file or directory: \W?[\w/.-]{0,120}nvcc'
  - 'nvcc: No such file'
  - 'CUDA_HOME (?:environment variable )?(?:is not set|does not exist)'
  - 'Could not find CUDA installation\. Please set CUDA_HOME'
  - 'assert cuda_home is not None'
cause: FlashInfer or DeepGEMM compiles kernels on first use and needs the CUDA toolkit; torch's wheels bring
  only the runtime.
fixes:
  - summary: Install the CUDA toolkit for torch's CUDA version (or use a devel image), set CUDA_HOME and put
      nvcc on PATH.
    kind: env
    safety: manual
    command: export CUDA_HOME=/usr/local/cuda PATH=/usr/local/cuda/bin:$PATH
  - summary: 'Avoid the compilation: turn off the FlashInfer sampler, which slows sampling a little, or install
      the prebuilt flashinfer-jit-cache and flashinfer-cubin.'
    kind: env
    safety: tradeoff
    command: export VLLM_USE_FLASHINFER_SAMPLER=0
    engines:
      - vllm
    env:
      VLLM_USE_FLASHINFER_SAMPLER: '0'
  - summary: Use back ends that need no nvcc, at some cost in speed.
    kind: args
    safety: tradeoff
    command: --attention-backend triton --sampling-backend pytorch
    engines:
      - sglang
    args:
      --attention-backend: triton
      --sampling-backend: pytorch
sources:
  - https://github.com/NVIDIA-NeMo/Gym/pull/1405
  - https://github.com/vllm-project/vllm/issues/49497
  - https://github.com/flashinfer-ai/flashinfer/blob/v0.7.2.post1/flashinfer/jit/cpp_ext.py
example: |
  RuntimeError: Could not find nvcc and default cuda_home='/usr/local/cuda' doesn't exist
