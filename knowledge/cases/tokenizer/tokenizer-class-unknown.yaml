title: transformers does not have the tokenizer class
family: tokenizer
affected: any
signatures:
  - Tokenizer class \W{0,3}(?P<cls>\w+)\W{0,3} (?:does not exist|is not currently imported|specified in the tokenizer config was not found)
cause: tokenizer_config.json names {{ cls }}. It is either the model's own code, which was not allowed to run, or newer than the installed transformers.
fixes:
  - summary: If the model ships a tokenization file, read it and pass --trust-remote-code.
    kind: args
    safety: risky
    command: --trust-remote-code
    args:
      --trust-remote-code: true
  - summary: Otherwise upgrade transformers, or correct tokenizer_class in tokenizer_config.json.
    kind: package
    safety: risky
    command: pip install -U transformers
sources:
  - https://github.com/huggingface/transformers/blob/v5.20.2/src/transformers/models/auto/tokenization_auto.py
  - https://github.com/vllm-project/vllm-omni/issues/3201
example: |
  ValueError: Tokenizer class AcmeTokenizer does not exist or is not currently imported.
