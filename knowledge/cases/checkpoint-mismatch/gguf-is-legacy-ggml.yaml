title: The file is in the old GGML format
family: checkpoint-mismatch
engines: [llama.cpp, ollama]
affected: any
signatures:
  - 'invalid magic (?:characters|number):? [''"`]?(?:tjgg|lmgg|fmgg|ggjt|67676a74|67676d6c|67676d66)'
  - '(?:not load Llama model from path|failed to load model from(?: file)?):? \S{0,300}ggml\S{0,60}\.bin'
cause: The file is in a GGML format from before August 2023. llama.cpp has read only GGUF since then.
fixes:
  - summary: Download a GGUF version of the model.
    kind: other-model
    safety: manual
  - summary: Convert the file to GGUF, or reconvert the original weights with convert_hf_to_gguf.py.
    kind: checkpoint
    safety: manual
    command: python convert_llama_ggml_to_gguf.py --input OLD.bin --output model.gguf
sources:
  - https://github.com/ggml-org/llama.cpp/issues/3905
  - https://github.com/ggml-org/llama.cpp/issues/3492
example: |
  gguf_init_from_file: invalid magic characters 'tjgg'
