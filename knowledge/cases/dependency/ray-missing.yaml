title: The Ray back end is chosen without Ray
family: dependency
affected: any
signatures:
  - 'requires installation of ray'
  - '(?:Failed to import|Unable to load) Ray.{0,300}?install Ray'
  - 'Ray is required for'
  - 'Error: No module named \W{0,2}ray\b'
  - '(?:cupy is not installed but required|Ray Compiled Graph is not installed)'
cause: This layout runs on Ray, which is not installed with the parts that it needs.
fixes:
  - summary: Install Ray.
    kind: package
    safety: risky
    command: pip install "ray[default,cgraph]"
    packages:
      - ray[default,cgraph]
  - summary: On one machine, use the multiprocessing back end.
    kind: args
    safety: safe
    command: --distributed-executor-backend mp
    engines:
      - vllm
    args:
      --distributed-executor-backend: mp
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/v1/executor/ray_executor_v2.py
example: |
  ImportError: Using Ray backend requires installation of ray.
