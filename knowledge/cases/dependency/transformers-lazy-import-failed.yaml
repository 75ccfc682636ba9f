title: A package that transformers imports is broken
family: dependency
affected: any
signatures:
  - 'Could not import module \W?(?P<name>\w+)\W{0,3} Are this object'
  - 'Could not import module \W?(?P<name>ProcessorMixin|PreTrainedModel|AutoProcessor)'
  - 'Failed to import (?P<name>transformers\.[\w.]+) because of the following error'
generic: true
cause: transformers could not import {{ name }} because a package beneath it fails, most often a torchvision
  or flash-attn built for another torch.
fixes:
  - summary: Reinstall torch, torchvision and transformers in the matching versions that the engine pins, and
      uninstall a stale flash-attn or torchao.
    kind: package
    safety: risky
    command: uv pip install --reinstall {{ engine_package }} --torch-backend=auto
  - summary: Reinstall {{ engine_name }} in a fresh virtual environment, so that it brings
      the matching versions of torch and every package that it pins; or use its official Docker image.
    kind: package
    safety: risky
    command: uv venv fresh && uv pip install --python fresh {{ engine_package }}
      --torch-backend=auto
sources:
  - https://github.com/vllm-project/vllm/issues/18776
  - https://github.com/huggingface/transformers/blob/v5.20.2/src/transformers/utils/import_utils.py
example: |
  ModuleNotFoundError: Could not import module 'PreTrainedModel'. Are this object's requirements defined correctly?
