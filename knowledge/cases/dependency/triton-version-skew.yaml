title: Triton is not the version that torch or the engine expects
family: dependency
affected: any
signatures:
  - 'cannot import name \W{0,2}\w+\W{0,2} from \W{0,2}triton\b'
  - 'module \W?triton(?:\.[\w.]+)?\W{0,2} (?:object )?has no attribute \W{0,2}\w+'
  - 'No module named \W{0,2}triton\.\w+'
  - '(?:JITFunction|CompiledKernel|KernelMetadata)\W{0,2} (?:object )?has no attribute \W{0,2}\w+'
  - 'Cannot set attribute \W?src\W? directly'
cause: 'The installed Triton does not match torch and the engine: it was upgraded alone, or triton and pytorch-triton
  overwrite each other.'
fixes:
  - summary: 'Reinstall the Triton version that matches torch (torch 2.4: triton==3.0.0, 2.5: 3.1.0, 2.6: 3.2.0,
      2.7: 3.3, 2.8: 3.4.0, 2.9: 3.5).'
    kind: package
    safety: risky
    command: pip uninstall -y triton pytorch-triton && pip install {{ engine_package }}
  - summary: Upgrade {{ engine_name }} to a release that fits this Triton; for a missing
      triton.ops, upgrade bitsandbytes too.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/sgl-project/sglang/issues/881
  - https://github.com/vllm-project/vllm/issues/6987
example: |
  ImportError: cannot import name 'triton_key' from 'triton.compiler.compiler'
