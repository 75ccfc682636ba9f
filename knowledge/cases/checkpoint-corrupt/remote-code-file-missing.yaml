title: A Python file that the model's config names is missing
family: checkpoint-corrupt
affected: any
signatures:
  - '(?:does not appear to have a file named|Could not locate the) (?P<file>(?:configuration|modeling|tokenization|processing|image_processing)_\w+\.py)'
  - 'No such file or directory: .{0,300}?(?P<file>(?:configuration|modeling|tokenization|processing)_\w+\.py)'
cause: auto_map points to {{ file }}, which is not in the model folder. Fine-tuning and quantization tools often leave these files behind.
fixes:
  - summary: Copy {{ file }} and the other .py files from the base model into the folder, or re-download the model, and clear ~/.cache/huggingface/modules.
    kind: checkpoint
    safety: manual
    operator: {name: borrow_file, arguments: {name: '{{ file }}'}}
sources:
  - https://github.com/huggingface/transformers/blob/v4.57.3/src/transformers/dynamic_module_utils.py
example: |
  OSError: /srv/llm/tuned does not appear to have a file named configuration_acme.py.
