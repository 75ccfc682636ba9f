title: Ollama's runner crashed while loading
family: engine-bug
engines: [ollama]
affected: any
signatures:
  - 'llama runner (?:process )?(?:has )?terminated\W{1,3}(?:error\W{1,3})?(?:exit status (?:[12]|0xc0000(?:005|409))\b|signal: (?:abort|segm))'
confidence: possible
generic: true
cause: The runner crashed, and this line does not say why. Most often the release is older than the model, or has a defect with this GPU.
fixes:
  - summary: Upgrade Ollama to the latest release. If an update began this, reinstall it or downgrade Ollama to the release before.
    kind: package
    safety: risky
  - summary: Update the GPU driver, and try a smaller context (num_ctx) or the CPU alone (num_gpu 0) to see whether the GPU is at fault.
    kind: other
    safety: manual
sources:
  - https://github.com/ollama/ollama/issues/4630
  - https://github.com/ollama/ollama/issues/7031
  - https://github.com/ollama/ollama/issues/9330
example: |
  Error: llama runner process has terminated: exit status 2
