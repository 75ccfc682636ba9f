title: An Ollama blob does not match its digest
family: checkpoint-corrupt
engines: [ollama]
affected: any
signatures:
  - 'digest mismatch'
cause: The downloaded blob has another SHA-256 than the manifest. A proxy, a broken connection, or faulty memory or disk changed it.
fixes:
  - summary: Delete the partial blob under ~/.ollama/models/blobs and download it again with ollama pull, without a proxy or VPN.
    kind: checkpoint
    safety: manual
    command: ollama pull MODEL
  - summary: If the wrong digest differs each time, test the RAM (memtest86) and the disk.
    kind: hardware
    safety: manual
sources:
  - https://github.com/ollama/ollama/issues/11831
  - https://github.com/ollama/ollama/issues/941
example: |
  Error: digest mismatch, file must be downloaded again: want sha256:1111aaaa, got sha256:2222bbbb
