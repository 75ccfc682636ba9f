title: The load format is unknown or does not take these settings
family: arguments
affected: any
signatures:
  - 'Unknown load_format|is not a valid LoadFormat'
  - 'Load format \W?[\w-]+\W? is not supported'
  - 'Model loader extra config is not supported for load format'
  - 'Unexpected extra config keys for load format'
  - '\Wload_format\W must be \W(?:modelexpress|runai_streamer)'
cause: >-
  --load-format names a loader that this release lacks, or one that does not suit the model's location or
  --model-loader-extra-config.
fixes:
  - summary: >-
      Remove --load-format and --model-loader-extra-config, or name the loader that the message asks for.
    kind: args
    safety: safe
    args: {--load-format: false, --model-loader-extra-config: false}
  - summary: Upgrade {{ engine_name }} if the loader is newer than this release.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/model_executor/model_loader/dummy_loader.py
example: |
  ValueError: 'safe-tensors' is not a valid LoadFormat
