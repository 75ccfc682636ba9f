title: vLLM could not import the model's module
family: dependency
engines: [vllm]
affected: any
signatures:
  - 'architectures? \[?\W{0,3}(?P<arch>\w+)[^\]]{0,200}?\]? failed to be inspected'
confidence: possible
generic: true
cause: vLLM knows {{ arch }}, but importing its module in a subprocess failed. That is most often a package that does not fit the others; the subprocess's error is logged above.
fixes:
  - summary: Reinstall or upgrade vLLM in a fresh environment, so that torch, torchvision, transformers and numpy are the matching versions that it pins.
    kind: package
    safety: risky
    command: pip install -U vllm
  - summary: Mend the package that the error above names. Rebuild or uninstall a flash-attn made for another torch, and downgrade a numpy or transformers that is too new.
    kind: package
    safety: manual
sources:
  - https://github.com/QwenLM/Qwen3-Embedding/issues/89
example: |
  ValueError: Model architectures ['GemmaForCausalLM'] failed to be inspected. Please check the logs for more details.
