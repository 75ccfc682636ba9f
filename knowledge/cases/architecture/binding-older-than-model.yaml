title: llama-cpp-python refuses a file that another program loads
family: architecture
engines: [llama.cpp, ollama]
affected: any
signatures:
  - 'ValueError\W{1,3}Failed to load model from file'
context:
  - '(?:llama-(?:server|cli)|llama\.cpp|ollama|lm ?studio|koboldcpp) (?:\w+ ){0,3}(?:runs|loads|opens|works|can (?:run|load|open))|(?:runs|loads|opens|works) (?:\w+ ){0,2}(?:in|with|under) (?:\w+ ){0,2}(?:llama-(?:server|cli)|llama\.cpp|ollama|lm ?studio|koboldcpp)|(?:checksum|hash|sha256) (?:is )?(?:right|correct|matches)'
unless:
  - 'error loading model|gguf_init_from_file|failed to allocate'
cause: >-
  The file is sound. llama-cpp-python {{ packages.get("llama-cpp-python", "") }} bundles its own copy of
  llama.cpp, which is older than this model.
fixes:
  - summary: Upgrade llama-cpp-python, or build it against a current llama.cpp.
    kind: package
    safety: risky
    command: pip install -U --no-cache-dir llama-cpp-python
  - summary: Serve the file with llama-server, and call its OpenAI-compatible API from Python.
    kind: other
    safety: manual
example: |
  The same file works in llama-cli.
  ValueError: Failed to load model from file: /srv/models/chat-q4_k_m.gguf
