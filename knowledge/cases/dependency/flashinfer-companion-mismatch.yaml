title: FlashInfer's kernel packages have different versions
family: dependency
affected: any
signatures:
  - '(?P<package>flashinfer-(?:cubin|jit-cache)) version \((?P<have>[^)]{1,40})\) does not match flashinfer version
    \((?P<want>[^)]{1,40})\)'
cause: '{{ package }} is {{ have }} while flashinfer-python is {{ want }}; they must be equal.'
fixes:
  - summary: Uninstall {{ package }}. FlashInfer then fetches or builds the kernels that it needs, which
      makes the first start slower.
    kind: package
    safety: manual
    command: pip uninstall -y {{ package }}
  - summary: Or install {{ package }} {{ want }} from FlashInfer's own wheel index{{ ", in the build for
      your CUDA version" if package == "flashinfer-jit-cache" else "" }}.
    kind: package
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/49804
  - https://github.com/NVIDIA-NeMo/Export-Deploy/pull/679
example: |
  RuntimeError: flashinfer-jit-cache version (0.5.2+cu129) does not match flashinfer version (0.5.3). Please install the same version of both packages.
