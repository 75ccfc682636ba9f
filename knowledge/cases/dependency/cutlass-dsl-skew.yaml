title: The CUTLASS DSL does not match the kernels written in it
family: dependency
affected: any
signatures:
  - 'module \W?cutlass[\w.]*\W{0,2} (?:object )?has no attribute \W{0,2}\w+'
  - 'cannot import name \W{0,2}\w+\W{0,2} from \W{0,2}(?:cutlass|quack)\b'
  - 'Error: No module named \W{0,2}(?:cutlass|quack)\b'
  - 'mlir_global_dtors\(\) missing'
cause: nvidia-cutlass-dsl, its libs wheels and quack-kernels are not the set that the engine was released
  with.
fixes:
  - summary: Reinstall nvidia-cutlass-dsl and quack-kernels in the matching versions that the engine pins
      (ThrMma needs nvidia-cutlass-dsl<4.6, or an upgraded quack-kernels).
    kind: package
    safety: risky
    command: pip uninstall -y nvidia-cutlass-dsl nvidia-cutlass-dsl-libs-base nvidia-cutlass-dsl-libs-cu13
      quack-kernels && pip install {{ engine_package }}
  - summary: Upgrade {{ engine_name }} to a newer release, which brings versions that fit
      together.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/vllm-project/vllm/issues/43738
  - https://github.com/vllm-project/vllm/issues/49005
  - https://github.com/vllm-project/vllm/issues/49859
example: |
  AttributeError: module 'cutlass.cute.core' has no attribute 'ThrMma'
