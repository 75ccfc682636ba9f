title: The model file is not at that path
family: access
engines:
  - llama.cpp
affected: any
signatures:
  - 'failed to open (?:GGUF file )?\W?(?P<path>[^''"]{1,300}?\.(?:gguf|bin))\W{1,4}No such file or directory'
  - 'gguf_init_from_file\w{0,8}: failed to open (?:GGUF file )?\W?(?P<path>[^''"]{1,300})'
  - 'Model path does not exist: (?P<path>\S{1,300})'
unless:
  - '-0*(?:[2-9]|[1-9]\d+)-of-\d{5}\.gguf|Permission denied'
cause: '{{ path }} cannot be opened from where the program runs.'
fixes:
  - summary: Give -m the correct absolute path of the .gguf file. In Docker, mount the volume and use
      the path inside the container.
    kind: args
    safety: manual
  - summary: If the file was never downloaded, fetch it with -hf USER/REPO.
    kind: args
    safety: manual
sources:
  - https://github.com/ggml-org/llama.cpp/issues/5264
example: |
  gguf_init_from_file: failed to open GGUF file 'models/chat.gguf' (No such file or directory)
