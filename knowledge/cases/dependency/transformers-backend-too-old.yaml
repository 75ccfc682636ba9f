title: The Transformers back end needs a newer transformers
family: dependency
engines:
  - vllm
affected: any
signatures:
  - 'backend requires transformers>=(?P<want>\d[\w.]*\w) for'
cause: This model runs through vLLM's Transformers back end, which needs transformers {{ want }} or later for
  it.
fixes:
  - summary: Upgrade transformers, together with {{ engine_name }}.
    kind: package
    safety: risky
    packages: ['transformers>={{ want }}']
    command: pip install "transformers>={{ want }}"
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/model_executor/models/transformers/base.py
example: |
  ImportError: Transformers modeling backend requires transformers>=5.0.0 for MoE models support, but got 4.57.1
