title: Code uses a name that this transformers does not have yet
family: dependency
affected: any
signatures:
  - 'cannot import name \W{0,2}(?P<name>\w+)\W{0,2} from \W{0,2}transformers'
  - 'No module named \W{0,2}(?P<name>transformers\.[\w.]+)'
  - 'module \W?transformers[\w.]*\W{0,2} (?:object )?has no attribute \W{0,2}(?P<name>\w+)'
generic: true
cause: The installed transformers has no {{ name }}. It is usually older than the engine or the model needs.
fixes:
  - summary: Upgrade transformers (from source, for a model that is not in a release yet).
    kind: package
    safety: risky
    command: pip install -U transformers
  - summary: If transformers is newer than the engine, downgrade transformers to the version that the engine
      pins, or upgrade {{ engine_name }}.
    kind: package
    safety: risky
sources:
  - https://github.com/vllm-project/vllm/issues/1458
  - https://github.com/mistralai/mistral-common/issues/167
example: |
  ImportError: cannot import name 'Gemma3Config' from 'transformers' (/srv/env/transformers/__init__.py)
