title: config.json is not valid JSON
family: model-config
affected: any
signatures:
  - config file at .{0,400}?is not a valid JSON file
  - 'parse config\.json: '
unless:
  - \.(?:gguf|safetensors|bin|pth?)\W{0,3} is not a valid JSON
cause: The config file is empty, cut short, badly edited or a Git LFS pointer.
fixes:
  - summary: 'Replace the file with a valid config.json: re-download it, or repair the syntax that python -m json.tool points out.'
    kind: config
    safety: manual
    operator: {name: repair_json, arguments: {name: config.json}}
    command: python -m json.tool config.json
  - summary: "If the repository's own file is empty, it is not a servable model: point the engine at the folder or repository that holds the language model."
    kind: other-model
    safety: manual
sources:
  - https://github.com/huggingface/transformers/blob/v5.20.2/src/transformers/configuration_utils.py
example: |
  OSError: It looks like the config file at '/srv/llm/chat-7b/config.json' is not a valid JSON file.
