title: The GPU is older than the engine supports
family: device
affected: any
signatures:
  - 'too old to be supported by the triton GPU compiler'
  - 'GPUs with compute capability (?:below|less than) \d\.\d are not supported'
  - 'SGLang only supports sm\d+ and above'
  - 'CUDA capability sm_[3-7]\d is not compatible with the current PyTorch'
  - 'PyTorch no longer supports this GPU because it is too old'
  - 'GPU with CUDA capability \d \d is not supported'
  - 'CUDA GPU is too old'
captures:
  - 'device is of CUDA capability (?P<capability>\d\.\d)'
cause: The GPU's compute capability{% if capability %}, {{ capability }},{% endif %} is below the
  minimum of the engine, torch or Triton.
fixes:
  - summary: Use a newer GPU (compute capability 7.5 at least, better Ampere), or serve a GGUF with
      llama.cpp, which still runs on older ones.
    kind: hardware
    safety: manual
  - summary: Use an older release or a build from source for this GPU (TORCH_CUDA_ARCH_LIST), with
      --enforce-eager and TORCHDYNAMO_DISABLE=1 so that Triton compiles nothing.
    kind: package
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/13202
  - https://github.com/vllm-project/vllm/issues/963
  - https://github.com/sgl-project/sglang/blob/v0.5.5/python/sglang/srt/model_executor/model_runner.py
example: |
  RuntimeError: Found Tesla P4 which is too old to be supported by the triton GPU compiler, which is used as the backend.
