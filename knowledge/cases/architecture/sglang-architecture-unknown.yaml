title: SGLang has no class of this name
family: architecture
engines: [sglang]
affected: any
signatures:
  - 'Unsupported architectures: \[?\W{0,3}(?P<arch>\w+)'
  - Model architectures? \[?\W{0,3}(?P<arch>\w+)[^\]]{0,200}?\]? (?:are|is) not supported for (?P<shared>now)
when: engine == "sglang" or not shared
cause: config.json names {{ arch }}, which this SGLang does not register.
fixes:
  - summary: Upgrade SGLang to the latest release.
    kind: package
    safety: risky
    command: pip install -U sglang
  - summary: If the supported list has the same model under another class name, set architectures in config.json to that name.
    kind: config
    safety: manual
sources:
  - https://github.com/sgl-project/sglang/issues/1331
example: |
  ValueError: Unsupported architectures: OlmoForCausalLM. Supported list: ['GemmaForCausalLM']
