title: A transformers class needs an optional library
family: dependency
affected: any
signatures:
  - 'requires the (?P<library>[\w-]+) library but it was not found'
cause: This model's tokenizer or processor needs {{ library }}, which is not installed or fails to import.
fixes:
  - summary: Install {{ library }}.
    kind: package
    safety: risky
    command: 'pip install {{ {"pytorch": "torch", "pil": "pillow"}.get(library | lower, library | lower) }}'
sources:
  - https://github.com/huggingface/transformers/blob/v5.20.2/src/transformers/utils/import_utils.py
example: |
  ImportError: TimmWrapperModel requires the timm library but it was not found in your environment.
