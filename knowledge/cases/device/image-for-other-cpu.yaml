title: The binary or image is for another CPU architecture
family: device
affected: any
signatures:
  - 'exec format error'
  - 'no matching manifest for linux/(?:arm64|amd64)'
  - 'incompatible architecture \(have \W?(?:x86_64|arm64)'
  - 'Bad CPU type in executable'
cause: The program was built for x86-64 and this machine is Arm, or the other way round.
fixes:
  - summary: Use the image or wheel for this machine's architecture (uname -m; arm64 is also called
      aarch64), or build from source here. On a Mac, use an arm64 Python.
    kind: package
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/30076
example: |
  exec /usr/bin/python3: exec format error
