title: vLLM rejects an architecture that its version has
family: dependency
engines: [vllm]
affected: any
signatures:
  - Model architectures? \[?\W{0,3}(?P<arch>\w+)[^\]]{0,200}?\]? (?:are|is) not supported for now
when: has_architecture(arch)
confidence: possible
cause: vLLM has had {{ arch }} since {{ first_version(arch) }}, so its module probably failed to import. Some releases report that as an unsupported architecture.
fixes:
  - summary: Mend the import error that is logged above this one; often vLLM's compiled extension or a package is missing, or NumPy 2 meets packages built for 1.x (install numpy==1.26.4).
    kind: package
    safety: manual
  - summary: Reinstall or upgrade vLLM in a fresh environment, and start it outside a source checkout.
    kind: package
    safety: risky
    command: pip install -U vllm
sources:
  - https://github.com/vllm-project/vllm/issues/9624
example: |
  INFO 10-02 08:00:00 api_server.py:526] vLLM API server version 0.6.3
  ValueError: Model architectures ['MistralForCausalLM'] are not supported for now.
