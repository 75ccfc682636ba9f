title: SGLang's watchdog ends a slow first batch
family: distributed
engines:
  - sglang
affected: any
signatures:
  - 'Watchdog timeout \(self\.watchdog_timeout='
confidence: possible
cause: A batch outlasted the watchdog. At start-up that is kernel compilation, or ranks stuck in a
  collective operation.
fixes:
  - summary: Allow more time, and precompile DeepGEMM with python -m sglang.compile_deep_gemm.
    kind: args
    safety: safe
    command: --watchdog-timeout 3600
    args:
      --watchdog-timeout: '3600'
  - summary: If it never finishes, try --disable-custom-all-reduce, --disable-cuda-graph or
      NCCL_P2P_DISABLE=1.
    kind: args
    safety: manual
sources:
  - https://github.com/sgl-project/sglang/issues/3752
example: |
  [2025-03-02 10:09:00 TP0] Watchdog timeout (self.watchdog_timeout=300)
