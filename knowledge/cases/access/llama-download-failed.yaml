title: llama.cpp cannot fetch the model from the Hub
family: access
engines:
  - llama.cpp
affected: any
signatures:
  - 'get_repo_commit: error|failed to resolve commit for'
  - 'error from HF API|failed to download model from'
  - 'model is private or does not exist'
  - '(?:HEAD|GET) failed,? (?:status: -1|\(40[134]\))'
unless:
  - 'server is listening|model loaded'
confidence: possible
cause: 'The Hub did not deliver: the repository or quantization tag is wrong, it needs a token, or a proxy
  is in the way.'
fixes:
  - summary: Check the name in -hf USER/REPO:QUANT, and set HF_TOKEN for a gated model.
    kind: args
    safety: manual
  - summary: Or download the GGUF file with another client, and pass it with -m (--offline uses the
      cache).
    kind: args
    safety: manual
sources:
  - https://github.com/ggml-org/llama.cpp/issues/21694
  - https://github.com/vtuber-plan/olah/issues/85
example: |
  get_repo_commit: error: GET failed (404): Repository not found
