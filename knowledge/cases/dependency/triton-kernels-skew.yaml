title: The triton_kernels package is absent or of another version
family: dependency
affected: any
signatures:
  - 'Error: No module named \W{0,2}triton_kernels'
  - 'cannot import name \W{0,2}\w+\W{0,2} from \W{0,2}triton_kernels'
cause: MXFP4 expert layers use triton_kernels, which must come from the same release as Triton.
fixes:
  - summary: Upgrade {{ engine_name }}, which bundles a matching copy, and uninstall a
      separate triton_kernels.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
  - summary: Or install triton_kernels from the Triton source tree (python/triton_kernels) at your Triton's
      tag.
    kind: package
    safety: risky
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/utils/import_utils.py
example: |
  ModuleNotFoundError: No module named 'triton_kernels.matmul_ogs'
