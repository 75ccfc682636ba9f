title: A forced load format matches none of the files
family: arguments
affected: any
signatures:
  - 'Cannot find any model weights'
context:
  - '--load[-_]format[ =](?!auto)(?P<format>[\w-]+)'
cause: The command forces --load-format {{ format }}, and the checkpoint has no files of that kind.
fixes:
  - summary: Remove --load-format, so that the format is detected.
    kind: args
    safety: safe
    args:
      --load-format: false
  - summary: If the folder has no weight files at all, download the model again.
    kind: checkpoint
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/model_executor/model_loader/default_loader.py
example: |
  vllm serve ./acme-7b --load-format mistral
  RuntimeError: Cannot find any model weights with `./acme-7b`
