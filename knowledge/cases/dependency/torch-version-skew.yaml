title: torch is not the version that the engine or a library expects
family: dependency
affected: any
signatures:
  - 'module \W?torch(?:\.[\w.]+)?\W{0,2} (?:object )?has no attribute \W{0,2}(?!_?cuda_)(?P<name>\w+)'
  - 'cannot import name \W{0,2}(?P<name>\w+)\W{0,2} from \W{0,2}torch(?:\.|\W{0,2} )'
  - 'No module named \W{0,2}(?P<name>torch\.[\w.]+)'
  - '(?P<name>torch\._(?:inductor|dynamo|functorch)\.config\.[\w.]+) does not exist'
cause: The installed torch has no {{ name }}, so it is another version than the calling code was written for,
  usually an older one.
fixes:
  - summary: Upgrade torch to the matching version that the engine pins, by reinstalling the engine in a fresh
      environment.
    kind: package
    safety: risky
    command: uv pip install --reinstall {{ engine_package }} --torch-backend=auto
  - summary: If the last frame is in an add-on (torchao, transformers, xformers), downgrade or uninstall that
      package; or downgrade {{ engine_name }} to the release for this torch.
    kind: package
    safety: risky
sources:
  - https://github.com/huggingface/transformers/issues/27534
example: |
  AttributeError: module 'torch' has no attribute 'float8_e8m0fnu'
