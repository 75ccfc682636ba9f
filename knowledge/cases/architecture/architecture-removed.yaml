title: vLLM has dropped this architecture
family: architecture
engines: [vllm]
affected: vllm>=0.10
signatures:
  - Model architecture \W{0,3}(?P<arch>\w+)\W{0,3} was supported in vLLM until v(?P<last>\d+\.\d+\.\d+)
cause: vLLM removed {{ arch }} after {{ last }}.
fixes:
  - summary: Downgrade vLLM to {{ last }}, the last release with this architecture.
    kind: package
    safety: risky
    command: pip install vllm=={{ last }}
    packages: ['vllm=={{ last }}']
  - summary: Move to a successor of the model that current vLLM supports.
    kind: other-model
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/model_executor/models/registry.py
example: |
  ValueError: Model architecture FuyuForCausalLM was supported in vLLM until v0.25.0, and is not supported anymore.
