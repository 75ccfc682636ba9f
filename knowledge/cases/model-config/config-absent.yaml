title: The model folder has no config.json
family: model-config
affected: any
signatures:
  - does not appear to have a file named \W{0,3}config\.json
  - No supported config format found
  - Could not detect config format
  - 'No such file or directory: .{0,300}?[/\\]config\.json'
unless:
  - GatedRepo|40[13] Client Error|ConnectionError|couldn.t connect
confidence: possible
cause: There is no config.json at the model path. It is a parent folder, a LoRA adapter, a GGUF repository, an original-format checkpoint or an incomplete download.
fixes:
  - summary: Point the model path at the folder that holds config.json (in the Hub cache, snapshots/HASH), or re-download the Hugging Face format of the model. For a gated repository, check HF_TOKEN.
    kind: args
    safety: manual
  - summary: For a LoRA adapter, serve the base model with --enable-lora, or merge it first. For GGUF, give the path of the .gguf file.
    kind: args
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/4416
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/transformers_utils/config.py
example: |
  OSError: /srv/llm/export does not appear to have a file named config.json.
