title: The balance check trips when the draft model starts
family: engine-bug
engines:
  - sglang
affected: any
signatures:
  - 'memory capacity is unbalanced'
context:
  - '(?:eagle|draft|standalone)_worker'
cause: >-
  SGLang checks free memory again for the speculative draft worker, after the main model has loaded. Its
  own uneven use then looks like another process on the GPU.
fixes:
  - summary: Upgrade SGLang, which no longer fails this check for draft workers.
    kind: package
    safety: risky
    command: pip install -U sglang
  - summary: Turn the check into a warning.
    kind: env
    safety: tradeoff
    command: export SGL_DISABLE_TP_MEMORY_INBALANCE_CHECK=1
sources:
  - https://github.com/sgl-project/sglang/blob/v0.4.5/python/sglang/srt/model_executor/model_runner.py
example: |2
    File "sglang/srt/speculative/eagle_worker.py", line 100, in __init__
  ValueError: The memory capacity is unbalanced.
