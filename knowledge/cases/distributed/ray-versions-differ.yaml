title: The nodes run different versions of Ray or Python
family: distributed
affected: any
signatures:
  - 'Version mismatch: The cluster was started with'
cause: Ray requires the same Ray and Python versions on every node.
fixes:
  - summary: Install the same Ray version and Python everywhere, best through one image, then restart
      the cluster with ray stop.
    kind: package
    safety: manual
sources:
  - https://github.com/gpustack/gpustack/issues/1640
example: |
  RuntimeError: Version mismatch: The cluster was started with: Ray: 2.44.0 Python: 3.12.9
