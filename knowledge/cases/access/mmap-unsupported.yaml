title: The file system cannot map the weights into memory
family: access
affected: any
signatures:
  - 'No such device \(os error 19\)'
  - 'mmap failed: (?:No such device|Invalid argument|Operation not (?:supported|permitted))'
  - 'unable to mmap \d+ bytes from file .{0,300}?(?:No such device|Invalid argument|Input/output error)'
cause: The weights are read through mmap, which this FUSE or network mount does not support. A folder
  given in place of a file yields the same error.
fixes:
  - summary: Copy the model to a local disk, or mount it with file caching on.
    kind: checkpoint
    safety: manual
  - summary: Read the files without mmap.
    kind: args
    safety: safe
    command: --safetensors-load-strategy eager
    engines:
      - vllm
    args:
      --safetensors-load-strategy: eager
  - summary: Read the file without mmap.
    kind: args
    safety: safe
    command: --no-mmap
    engines:
      - llama.cpp
    when: engine == "llama.cpp"
    args:
      --no-mmap: true
  - summary: Read the files without mmap.
    kind: args
    safety: safe
    command: --weight-loader-disable-mmap
    engines:
      - sglang
    when: engine == "sglang"
    args:
      --weight-loader-disable-mmap: true
sources:
  - https://github.com/safetensors/safetensors/issues/545
  - https://github.com/safetensors/safetensors/issues/485
example: |
  OSError: No such device (os error 19)
