title: llama-cpp-python refused the file without saying why
family: architecture
engines: [llama.cpp]
affected: any
signatures:
  - 'ValueError\W{1,3}Failed to load model from file'
  - 'Could not load Llama model from path\W{1,3}\S{1,300}\.gguf'
unless:
  - 'error loading model|gguf_init_from_file|failed to allocate'
confidence: possible
generic: true
cause: llama-cpp-python passes on no reason. It bundles its own llama.cpp, which is often older than the model; a damaged file and too little memory end in the same line.
fixes:
  - summary: Upgrade llama-cpp-python to the latest release, or build it against a current llama.cpp.
    kind: package
    safety: risky
    command: pip install -U --no-cache-dir llama-cpp-python
  - summary: Compare the file's size with its source and re-download it if they differ. verbose=True prints llama.cpp's own reason.
    kind: checkpoint
    safety: manual
sources:
  - https://github.com/abetlen/llama-cpp-python/pull/2187
example: |
  ValueError: Failed to load model from file: /srv/models/chat-q4_k_m.gguf
