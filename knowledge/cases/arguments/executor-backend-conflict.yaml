title: The executor back end does not suit the other options
family: arguments
engines:
  - vllm
affected: any
signatures:
  - 'Unrecognized distributed executor backend'
  - 'worker-use-ray can\Wt be used with'
  - 'nnodes > 1 can only be set when distributed executor backend'
  - 'backend only supports Ray for distributed'
cause: >-
  --distributed-executor-backend is unknown, or is not the one that this platform or multi-node layout
  needs.
fixes:
  - summary: >-
      Set --distributed-executor-backend to mp (with --nnodes) or ray (with a Ray cluster), or remove it.
    kind: args
    safety: safe
    operator: {name: drop_option, arguments: {flag: --distributed-executor-backend}}
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/config/parallel.py
example: |
  ValueError: nnodes > 1 can only be set when distributed executor backend is mp, uni or external_launcher.
