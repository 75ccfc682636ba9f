title: The weights file cannot be mapped into memory
family: memory
affected: any
signatures:
  - 'unable to mmap \d+ bytes from file.{0,300}?Cannot allocate memory'
  - 'mmap failed: (?:Cannot allocate|Out of) memory'
  - 'paging file is too small|页面文件太小|os error 1455'
  - '(?:MapViewOfFile|PrefetchVirtualMemory) failed: Not enough'
cause: >-
  The system will not commit address space for the whole weights file: RAM plus swap (the page file on
  Windows) is smaller than the file, or a limit forbids it.
fixes:
  - summary: >-
      Add host RAM or swap (a larger page file on Windows), lift ulimit -v and the container memory limit,
      or allow overcommit.
    kind: hardware
    safety: manual
    command: sudo sysctl vm.overcommit_memory=1
  - summary: Read the file instead of mapping it.
    kind: args
    safety: tradeoff
    command: --no-mmap
    engines:
      - llama.cpp
    args:
      --no-mmap: true
  - summary: Use a smaller model or quantization.
    kind: other-model
    safety: manual
sources:
  - https://github.com/ollama/ollama/blob/v0.13.5/llama/llama.cpp/src/llama-mmap.cpp
example: |
  RuntimeError: unable to mmap 9976570520 bytes from file <model-00001-of-00002.safetensors>: Cannot allocate memory (12)
