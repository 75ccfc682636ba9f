title: torch.compile's back end failed
family: engine-bug
affected: any
signatures:
  - 'BackendCompilerFailed'
  - 'torch\._inductor\.exc\.(?:InductorError|LoweringException)'
confidence: possible
generic: true
cause: The compiler behind torch.compile failed on this model, and no more specific cause is shown.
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
  - https://github.com/vllm-project/vllm/issues/15276
example: |
  torch._inductor.exc.InductorError: AssertionError: auto_functionalized was not removed
