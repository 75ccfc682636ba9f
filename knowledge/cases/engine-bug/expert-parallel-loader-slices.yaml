title: The loader slices experts that should stay whole
family: engine-bug
affected: any
signatures:
  - 'The (?:expanded )?size of (?:the )?tensor (?:a )?\(\d+\) must match'
context:
  - '(?P<expert_parallel>--enable-expert-parallel|enable_expert_parallel\W{1,3}True|ep[-_]size\W{1,3}[2-9])'
  - 'in _?load_w\w+'
confidence: possible
when: expert_parallel
cause: >-
  With expert parallelism each rank holds whole experts, and this model's loader probably still cuts them
  as for tensor parallelism.
fixes:
  - summary: >-
      Upgrade {{ engine_name }} to the latest release or nightly build, where this may be fixed; if it
      began with an upgrade, go back to the last version that worked.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
  - summary: Remove expert parallelism (--enable-expert-parallel, --ep-size).
    kind: args
    safety: tradeoff
    args:
      --enable-expert-parallel: false
sources:
  - https://github.com/vllm-project/vllm-gaudi/issues/1407
example: |
  vllm serve acme/moe --enable-expert-parallel
    File "vllm/model_executor/models/acme.py", line 400, in load_weights
  RuntimeError: The expanded size of the tensor (256) must match the existing size (2048) at non-singleton dimension 2.
