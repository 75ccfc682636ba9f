title: The GGUF file is a web page or a Git LFS pointer
family: checkpoint-corrupt
engines: [llama.cpp, ollama]
affected: any
signatures:
  - 'invalid magic (?:characters|number):? [''"`]?(?:vers|<!DO|<htm|<\?xm|Entr|Inva|4f44213c|73726576)'
cause: 'The file starts with text: it is a Git LFS pointer, or the page that a /blob/ link or a failed request returns.'
fixes:
  - summary: Re-download the real GGUF from its /resolve/ address (not /blob/), or run git lfs pull in the clone.
    kind: checkpoint
    safety: manual
    command: hf download REPO_ID FILE.gguf
sources:
  - https://github.com/ggml-org/llama.cpp/issues/3889
example: |
  gguf_init_from_file_impl: invalid magic characters: 'vers', expected 'GGUF'
