title: The model's own code needs more packages
family: dependency
affected: any
signatures:
  - 'requires the following packages that were not found in your environment: (?P<names>[\w-]+(?:, [\w-]+)*)'
cause: The Python files that come with this model import {{ names }}.
fixes:
  - summary: Install {{ names }}, after checking the names against the model card.
    kind: package
    safety: risky
    command: pip install {{ names | replace(",", "") }}
sources:
  - https://github.com/huggingface/transformers/blob/v5.20.2/src/transformers/dynamic_module_utils.py
example: |
  ImportError: This modeling file requires the following packages that were not found in your environment: addict, einops. Run `pip install addict einops`
