title: bfloat16 on a GPU older than Ampere
family: device
affected: any
signatures:
  - 'Bfloat16 is only supported on GPUs with compute capability of at least 8\.0'
  - '\.?bf16\W{0,2} requires \.target sm_80'
  - '(?:Current CUDA Device|GPU) does not support bfloat16|does not support bfloat16 compilation natively'
  - 'bf16 is only supported on A100\+ GPUs'
  - 'Arc A770 have bfloat16 accuracy known issue'
  - 'Unsupported data type.{0,40}bfloat16.{0,60}pre-SM ?80'
captures:
  - 'Your (?P<gpu>[\w -]{2,50}) GPU has compute capability (?P<capability>\d+\.\d)'
cause: The model runs in bfloat16, which {% if gpu %}the {{ gpu }} (compute capability {{ capability
  }}){% else %}this GPU{% endif %} cannot compute in.
fixes:
  - summary: Run in float16 (half), whose narrower range can overflow in a few models such as Gemma.
    kind: args
    safety: tradeoff
    command: --dtype float16
    args:
      --dtype: float16
    gives_up: dtype
  - summary: Use an Ampere or newer GPU (compute capability 8.0), or --dtype float32 at twice the
      memory.
    kind: hardware
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/946
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/platforms/cuda.py
example: |
  ValueError: Bfloat16 is only supported on GPUs with compute capability of at least 8.0. Your Tesla T4 GPU has compute capability 7.5.
