title: torch.compile cannot trace the model
family: engine-bug
affected: any
signatures:
  - 'torch\._dynamo\.exc\.(?:Unsupported|UserError|TorchRuntimeError|InternalTorchDynamoError|FailOnRecompileLimitHit)'
  - 'ConstraintViolationError'
  - 'GuardOnDataDependentSymNode'
confidence: possible
generic: true
cause: >-
  The engine compiles the model as one graph, and this code path contains something that the installed
  torch cannot trace.
fixes:
  - summary: Skip compilation; decoding is slower.
    kind: args
    safety: tradeoff
    command: --enforce-eager
    engines:
      - vllm
    args:
      --enforce-eager: true
  - summary: Remove --enable-torch-compile, and turn piecewise CUDA graphs off.
    kind: args
    safety: tradeoff
    engines:
      - sglang
    args:
      --enable-torch-compile: false
  - summary: >-
      Upgrade {{ engine_name }} to the latest release or nightly build, where this may be fixed; if it
      began with an upgrade, go back to the last version that worked.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/vllm-project/vllm/pull/12340
  - https://github.com/vllm-project/vllm/pull/21747
example: |
  torch._dynamo.exc.Unsupported: Data-dependent branching
