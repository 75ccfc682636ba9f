title: The model is gated
family: access
affected: any
signatures:
  - 'GatedRepoError'
  - '(?:trying to|Cannot) access (?:a )?gated repo'
  - 'Access to model \S{1,120} is restricted'
  - 'is a gated repository'
  - 'request to access model \S{1,120} (?:is awaiting|has been rejected)'
captures:
  - 'Access to model (?P<repo>\S{1,120}) is restricted'
cause: '{{ repo | default("The repository") }} can be downloaded only with the token of an account that has
  accepted its licence.'
fixes:
  - summary: Request access and accept the licence on the model's page, then set HF_TOKEN
      (HUGGING_FACE_HUB_TOKEN in old releases) where the engine runs; a container needs -e HF_TOKEN.
    kind: env
    safety: manual
    command: hf auth login
  - summary: Or point the engine at a local copy of the model.
    kind: args
    safety: manual
sources:
  - https://github.com/huggingface/transformers/blob/v5.20.2/src/transformers/utils/hub.py
  - https://github.com/tenstorrent/tt-inference-server/issues/37
example: |
  OSError: You are trying to access a gated repo. Access to model example/chat-7b is restricted.
