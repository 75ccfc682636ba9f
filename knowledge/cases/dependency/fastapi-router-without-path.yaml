title: FastAPI 0.137 breaks the metrics middleware
family: dependency
affected: fastapi>=0.137
signatures:
  - 'IncludedRouter\W{0,2} (?:object )?has no attribute \W{0,2}path'
cause: FastAPI 0.137 has routes without a path, on which prometheus-fastapi-instrumentator before 8.0.2 fails
  for every request, the health check included.
fixes:
  - summary: Downgrade FastAPI below 0.137.
    kind: package
    safety: risky
    command: pip install "fastapi<0.137"
    packages:
      - fastapi<0.137
  - summary: Or upgrade the instrumentator, or vLLM.
    kind: package
    safety: risky
    command: pip install "prometheus-fastapi-instrumentator>=8.0.2"
    packages:
      - prometheus-fastapi-instrumentator>=8.0.2
sources:
  - https://github.com/vllm-project/vllm/pull/45594
  - https://github.com/vllm-project/vllm/issues/45597
example: |
  AttributeError: '_IncludedRouter' object has no attribute 'path'
