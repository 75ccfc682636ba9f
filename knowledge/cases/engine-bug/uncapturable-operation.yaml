title: An operation cannot be recorded in a CUDA graph
family: engine-bug
affected: any
signatures:
  - 'operation not permitted when stream is capturing'
  - 'operation failed due to a previous error during capture'
  - 'Cannot call CUDAGeneratorImpl::\w+ during CUDA graph capture'
  - '(?:cuda|hip)ErrorStreamCapture\w+'
  - 'Cannot copy between CPU and CUDA tensors during CUDA graph capture'
confidence: possible
cause: >-
  A kernel on this model's path synchronizes, allocates or compiles while a CUDA graph is being recorded,
  which CUDA forbids.
fixes:
  - summary: Start without compilation and CUDA graphs; decoding is slower.
    kind: args
    safety: tradeoff
    command: --enforce-eager
    engines:
      - vllm
    args:
      --enforce-eager: true
  - summary: >-
      Start without CUDA graphs (--disable-cuda-graph; from 1.0, --disable-decode-cuda-graph), or first
      remove --enable-torch-compile; decoding is slower.
    kind: args
    safety: tradeoff
    engines:
      - sglang
  - summary: >-
      Upgrade {{ engine_name }} to the latest release or nightly build, where this may be fixed; if it
      began with an upgrade, go back to the last version that worked.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/sgl-project/sglang/issues/7918
  - https://github.com/sgl-project/sglang/issues/6033
  - https://github.com/vllm-project/vllm/issues/4432
example: |
  RuntimeError: CUDA error: operation not permitted when stream is capturing
