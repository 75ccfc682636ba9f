title: vLLM has no class for the draft model
family: architecture
engines: [vllm]
affected: any
signatures:
  - Model architectures \[\W{0,3}(?P<arch>Eagle\w+|\w+Eagle3?|\w+MTP\w*)\W{0,3}\] are not supported
context:
  - not supported for now
cause: Speculative decoding asks for the draft class {{ arch }}, which this vLLM does not have.
fixes:
  - summary: Upgrade vLLM to the latest release.
    kind: package
    safety: risky
    command: pip install -U vllm
  - summary: Remove --speculative-config, or use a draft made for vLLM. Decoding is slower without one.
    kind: args
    safety: tradeoff
    args:
      --speculative-config: false
sources:
  - https://github.com/vllm-project/vllm/issues/24967
example: |
  ValueError: Model architectures ['EagleGemmaForCausalLM'] are not supported for now.
