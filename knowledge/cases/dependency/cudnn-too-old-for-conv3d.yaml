title: SGLang refuses torch 2.9.1 with cuDNN below 9.15
family: dependency
engines:
  - sglang
affected: torch==2.9.1
signatures:
  - 'KNOWN BUG in PyTorch 2\.9\.1'
  - 'PyTorch 2\.9\.1 (?:&|and) CuDNN Compatibility'
  - 'MUST upgrade CuDNN to version'
cause: torch 2.9.1 with cuDNN below 9.15 has a very slow, memory-hungry Conv3d, and SGLang stops rather than
  run on it.
fixes:
  - summary: Install cuDNN 9.16 (nvidia-cudnn-cu13 on CUDA 13).
    kind: package
    safety: risky
    command: pip install nvidia-cudnn-cu12==9.16.0.29
    packages:
      - nvidia-cudnn-cu12==9.16.0.29
  - summary: For a text-only model, skip the check; vision encoders stay slow.
    kind: env
    safety: tradeoff
    command: export SGLANG_DISABLE_CUDNN_CHECK=1
    env:
      SGLANG_DISABLE_CUDNN_CHECK: '1'
sources:
  - https://github.com/ai-dynamo/dynamo/issues/5482
example: |
  RuntimeError: CRITICAL WARNING: PyTorch 2.9.1 & CuDNN Compatibility Issue Detected
