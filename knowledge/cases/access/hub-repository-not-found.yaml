title: The Hub knows no such repository, or hides it
family: access
affected: any
signatures:
  - 'Repository Not Found for url'
  - 'RepositoryNotFoundError'
  - 'is not a local folder (?:and is not a valid model identifier|or a valid repository name)'
cause: 'The Hub has no repository of that name that this account may see: the name is misspelt, the repository
  is private, or a relative path was meant and does not exist.'
fixes:
  - summary: Check the spelling of the model id (namespace/name), or give the absolute local path,
      mounted inside the container.
    kind: args
    safety: manual
  - summary: For a private repository, set HF_TOKEN to a token that can read it.
    kind: env
    safety: manual
    command: hf auth login
sources:
  - https://github.com/vast-ai/base-image/issues/128
  - https://github.com/huggingface/transformers/blob/v5.20.2/src/transformers/utils/hub.py
example: |
  OSError: example/chat-7b is not a local folder and is not a valid model identifier listed on the Hub
