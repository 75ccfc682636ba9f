title: This llama.cpp cannot download
family: access
engines:
  - llama.cpp
affected: any
signatures:
  - 'built without (?:libcurl|CURL|SSL)'
  - 'HTTPS is not supported\. Please rebuild'
  - '\Whttps\W scheme is not supported'
cause: The build has no TLS library, so -hf and --model-url do not work.
fixes:
  - summary: 'Install libssl-dev and rebuild with -DLLAMA_OPENSSL=ON (older versions: libcurl and -DLLAMA_CURL=ON).'
    kind: package
    safety: manual
  - summary: Or download the GGUF file yourself, and pass it with -m.
    kind: args
    safety: manual
sources:
  - https://github.com/ggml-org/llama.cpp/issues/12368
  - https://github.com/lemonade-sdk/llamacpp-rocm/issues/62
example: |
  common_get_hf_file: llama.cpp built without libcurl, downloading from Hugging Face not supported.
