title: Old outlines needs the withdrawn pyairports
family: dependency
engines:
  - vllm
  - sglang
affected: outlines<0.1
signatures:
  - 'No module named \W{0,2}pyairports'
  - 'depends on pyairports'
cause: This engine release pins outlines 0.0.x, which imports pyairports; the real package is no longer
  published.
fixes:
  - summary: Upgrade {{ engine_name }} to a newer release, which brings versions that fit
      together.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
  - summary: Install pyairports 2.1.1 from its source repository.
    kind: package
    safety: risky
    command: pip install git+https://github.com/ozeliger/pyairports
sources:
  - https://github.com/vllm-project/vllm/issues/23983
  - https://github.com/VITA-MLLM/VITA/issues/131
example: |
  ModuleNotFoundError: No module named 'pyairports'
