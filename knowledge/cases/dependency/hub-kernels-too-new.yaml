title: kernels 0.15 breaks the import of transformers
family: dependency
affected: kernels>=0.15
signatures:
  - 'Either a revision or a version must be specified'
cause: kernels 0.15 demands a revision for every kernel repository, and this transformers gives none.
fixes:
  - summary: Downgrade (pin) the kernels package below 0.15.
    kind: package
    safety: risky
    command: pip install "kernels<0.15"
    packages:
      - kernels<0.15
  - summary: Upgrade {{ engine_name }} to a newer release, which brings versions that fit
      together.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/sgl-project/sglang/pull/26704
  - https://github.com/sgl-project/sglang/issues/27654
example: |
  ValueError: Either a revision or a version must be specified.
