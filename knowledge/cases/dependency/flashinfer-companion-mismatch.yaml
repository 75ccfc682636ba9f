title: FlashInfer's kernel packages have different versions
family: dependency
affected: any
signatures:
  - '(?P<package>flashinfer-(?:cubin|jit-cache)) version \((?P<have>[^)]{1,40})\) does not match flashinfer version
    \((?P<want>[^)]{1,40})\)'
cause: '{{ package }} is {{ have }} while flashinfer-python is {{ want }}; they must be equal.'
fixes:
  - summary: Install the same version of both, or uninstall {{ package }} so that the kernels are fetched or
      built on demand.
    kind: package
    safety: risky
    command: pip install {{ package }}=={{ want }}
  - summary: Bypass the comparison; kernels that changed between the two versions may fail.
    kind: env
    safety: tradeoff
    command: export FLASHINFER_DISABLE_VERSION_CHECK=1
    env:
      FLASHINFER_DISABLE_VERSION_CHECK: '1'
sources:
  - https://github.com/vllm-project/vllm/issues/49804
  - https://github.com/NVIDIA-NeMo/Export-Deploy/pull/679
example: |
  RuntimeError: flashinfer-jit-cache version (0.5.2+cu129) does not match flashinfer version (0.5.3). Please install the same version of both packages.
