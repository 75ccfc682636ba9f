title: A source build of vLLM left out one of its own kernels
family: dependency
engines:
  - vllm
affected: any
signatures:
  - 'vllm[/\\][\w/.-]{0,80}\.so: undefined symbol:? (?P<symbol>_Z\d+[a-z]\w+)'
cause: The extension refers to its own kernel {{ symbol }}, which was not compiled for the chosen GPU
  architectures or CUDA toolkit.
fixes:
  - summary: Upgrade vLLM to a newer release or commit, or install the prebuilt wheel.
    kind: package
    safety: risky
    command: pip install -U vllm
  - summary: Rebuild from source in a clean tree with CUDA 12.8 or later and TORCH_CUDA_ARCH_LIST set to your
      GPU.
    kind: package
    safety: risky
sources:
  - https://github.com/vllm-project/vllm/issues/23925
example: |
  ImportError: /src/vllm/vllm/_C.abi3.so: undefined symbol: _Z18cutlass_moe_mm_sm90RN2at6TensorE
