title: Ollama has no model of that name
family: access
engines:
  - ollama
affected: any
signatures:
  - 'pull model manifest: file does not exist'
  - 'model \W{1,2}[\w./:-]{1,120}\W{1,2} not found(?:, try pulling it first)?'
cause: The name or tag is in neither the registry nor this server's model folder.
fixes:
  - summary: Check the spelling of the name and tag against ollama list and the library, then pull it.
    kind: args
    safety: manual
    command: ollama pull NAME:TAG
  - summary: If it was there before, point OLLAMA_MODELS of the server at the folder that holds it.
    kind: env
    safety: manual
sources:
  - https://github.com/ollama/ollama/issues/2292
example: |
  Error: pull model manifest: file does not exist
