title: torch is too old for the engine's operator annotations
family: dependency
affected: torch<2.7
signatures:
  - 'infer_schema\(func\): (?:Parameter \w+|Return) has unsupported type'
cause: The engine annotates operators with list[int], which torch understands only from 2.7.
fixes:
  - summary: Upgrade torch to 2.7 or later, the version that this engine pins.
    kind: package
    safety: risky
    packages: ['torch>=2.7']
    command: pip install "torch>=2.7"
  - summary: Where torch is fixed by the vendor, downgrade vLLM to its matching release (0.8.5 for torch 2.6),
      or change the annotation to typing.List[int].
    kind: package
    safety: risky
sources:
  - https://github.com/vllm-project/vllm/issues/21991
  - https://github.com/ROCm/vllm/pull/595
  - https://github.com/vllm-project/vllm/issues/22084
example: |
  ValueError: infer_schema(func): Parameter block_shape has unsupported type list[int].
