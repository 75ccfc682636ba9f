title: Triton's bundled ptxas does not know this GPU
family: dependency
affected: any
signatures:
  - 'Value \W?sm_(?P<sm>\d+)\w?\W? is not defined for option'
  - '\W?sm_(?P<sm>1\d\d)\w?\W? is not a recognized processor'
  - 'Unsupported \.version \d+\.\d+; current version'
cause: The ptxas that Triton uses is older than this GPU{% if sm %} (sm_{{ sm }}){% endif %}.
fixes:
  - summary: Point Triton at the ptxas of a current CUDA toolkit.
    kind: env
    safety: manual
    command: export TRITON_PTXAS_PATH=/usr/local/cuda/bin/ptxas
  - summary: Upgrade Triton and torch through a newer {{ engine_name }} build for CUDA 13.
    kind: package
    safety: risky
sources:
  - https://github.com/vllm-project/vllm/issues/29469
example: |
  ptxas fatal   : Value 'sm_121a' is not defined for option 'gpu-name'
