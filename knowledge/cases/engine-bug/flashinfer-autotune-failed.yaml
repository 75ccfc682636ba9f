title: FlashInfer's autotuning fails at start-up
family: engine-bug
engines:
  - vllm
affected: any
signatures:
  - 'in flashinfer_autotune\b'
confidence: possible
generic: true
cause: >-
  The failure arose while FlashInfer timed its kernel variants, a step that serving does not need.
fixes:
  - summary: Skip the autotuning; some kernels run slower.
    kind: args
    safety: tradeoff
    command: --no-enable-flashinfer-autotune
    args:
      --no-enable-flashinfer-autotune: true
  - summary: >-
      Upgrade {{ engine_name }} to the latest release or nightly build, where this may be fixed; if it
      began with an upgrade, go back to the last version that worked.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/model_executor/warmup/kernel_warmup.py
example: |2
    File "vllm/model_executor/warmup/kernel_warmup.py", line 90, in flashinfer_autotune
  RuntimeError: tactic 3 could not be run
