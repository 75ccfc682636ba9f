title: The server was not started for this kind of request
family: arguments
engines: [vllm, sglang]
affected: any
signatures:
  - 'The model does not support (?P<api>Embeddings?|Score|Rerank|Classification|Pooling)\b.{0,10} API'
  - 'does not appear to be an (?P<api>embedding) model'
cause: The model was loaded to generate text, so the server refuses {{ api | lower }} requests.
fixes:
  - summary: Start it with --runner pooling. That server then generates no text.
    kind: args
    safety: manual
    engines: [vllm]
    versions: '>=0.10.1'
  - summary: Start it with --task embed, or with --task score for a reranker. That server then generates no text.
    kind: args
    safety: manual
    engines: [vllm]
    versions: '<0.10.1'
  - summary: Start it with --is-embedding. That server then generates no text.
    kind: args
    safety: manual
    engines: [sglang]
sources:
  - https://github.com/vllm-project/vllm/blob/v0.11.0/vllm/entrypoints/openai/api_server.py
example: |
  openai.BadRequestError: Error code: 400 - {'message': 'The model does not support Embeddings API'}
