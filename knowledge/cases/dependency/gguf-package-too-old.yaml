title: The gguf package is older than the code that uses it
family: dependency
affected: any
signatures:
  - 'type object \W?(?:MODEL_ARCH|MODEL_TENSOR|GGMLQuantizationType)\W? has no attribute \W?(?P<name>\w+)'
  - 'gguf\.MODEL_ARCH\.(?P<name>\w+).{0,300}?AttributeError: (?P=name)'
cause: The installed gguf package does not know {{ name }}, which the converter or loader asks it for.
fixes:
  - summary: Upgrade the gguf package. For a script from a llama.cpp checkout, install that checkout's gguf-py.
    kind: package
    safety: risky
    command: pip install -U gguf
sources:
  - https://github.com/ggml-org/llama.cpp/issues/14315
example: |
  AttributeError: type object 'MODEL_ARCH' has no attribute 'SMOLLM3'
