title: A worker does not finish its first step in time
family: distributed
engines:
  - vllm
affected: any
signatures:
  - 'RPC call to \w+ timed out'
confidence: possible
cause: A worker did not answer within the limit, because it was compiling kernels or was stuck waiting
  for another rank.
fixes:
  - summary: Allow more time.
    kind: env
    safety: safe
    command: export VLLM_EXECUTE_MODEL_TIMEOUT_SECONDS=3000
    env:
      VLLM_EXECUTE_MODEL_TIMEOUT_SECONDS: '3000'
  - summary: If the GPUs sit at 100%, try --disable-custom-all-reduce with NCCL_P2P_DISABLE=1, or
      --enforce-eager.
    kind: args
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/v1/executor/multiproc_executor.py
example: |
  TimeoutError: RPC call to execute_model timed out.
