title: The model is neither a folder with a config nor a Hub repository
family: access
affected: any
signatures:
  - 'Invalid repository ID or local directory specified'
  - 'Can.t load the configuration of \W'
  - 'No supported config format found in'
  - 'Could not detect config format for no config file found'
confidence: possible
cause: No config.json was found under that name. The path is wrong or not mounted, or points above the
  model's folder, or the Hub could not be asked.
fixes:
  - summary: Give the correct path of the folder that holds config.json (inside the container, with the
      volume mounted; in a Hub cache, snapshots/REVISION), or the exact Hub id.
    kind: args
    safety: manual
  - summary: For a Hub model, check the network (HF_ENDPOINT, HTTPS_PROXY) and set HF_TOKEN if it is
      gated or private, or download it first.
    kind: env
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/13510
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/transformers_utils/config.py
example: |
  ValueError: Invalid repository ID or local directory specified: 'models/chat-7b'.
