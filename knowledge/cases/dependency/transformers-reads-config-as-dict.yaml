title: transformers 4.57.2 fails on the tokenizer of a local model
family: dependency
affected: transformers==4.57.2
signatures:
  - 'dict\W{0,3} object has no attribute \W{0,3}model_type\b'
context:
  - '4\.57\.2\b|_config\.model_type not in'
  - 'transformers|tokenization_utils_base'
cause: transformers 4.57.2 reads config.json into a dictionary while it loads a tokenizer, and then uses it as an object. The model's files are fine.
fixes:
  - summary: Upgrade transformers to 4.57.3 or a later 4.x release.
    kind: package
    safety: risky
    command: pip install "transformers>=4.57.3,<5"
    packages: ['transformers>=4.57.3,<5']
  - summary: Or downgrade transformers to 4.57.1.
    kind: package
    safety: risky
    command: pip install transformers==4.57.1
sources:
  - https://github.com/vllm-project/vllm/issues/29368
example: |
  transformers==4.57.2
  AttributeError: 'dict' object has no attribute 'model_type'
