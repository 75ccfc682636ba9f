title: Workers cannot import the model's cached code
family: access
affected: any
signatures:
  - 'No module named \W{0,2}transformers_modules(?P<dotted>\.\w)?'
confidence: possible
cause: The model's own code is copied to the modules cache and imported from there. The import fails
  when a worker or node lacks that copy, or when the folder's name holds a dot.
fixes:
  - summary: Rename the model's folder so that it has no dot, or give its path with a trailing slash.
    kind: other
    safety: manual
    when: dotted
  - summary: Pass --trust-remote-code, give all nodes the same HF_HOME, and put its modules folder on
      PYTHONPATH.
    kind: env
    safety: manual
    when: not dotted
  - summary: Upgrade {{ engine_name }} and transformers, which escape such names and
      send the code to the workers.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/vllm-project/vllm/issues/4285
  - https://github.com/vllm-project/vllm/issues/572
example: |
  ModuleNotFoundError: No module named 'transformers_modules.chat-1'
