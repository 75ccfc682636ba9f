title: FlashInfer cannot download its kernels
family: access
affected: any
signatures:
  - 'Failed to (?:download|load) \S{0,300}cubin'
  - 'edge\.urm\.nvidia\.com.{0,400}?(?:Max retries|timed out|Forbidden|failed)'
  - 'AssertionError: (?:\w+\.h not found|Failed to get checksums)'
cause: FlashInfer fetches some kernels from NVIDIA on first use, and this machine cannot reach that
  server.
fixes:
  - summary: Install flashinfer-cubin in the version of flashinfer-python, or run flashinfer
      download-cubin while building the image.
    kind: package
    safety: manual
  - summary: Or choose back ends without TensorRT-LLM kernels, such as Triton for attention and MoE.
    kind: args
    safety: manual
sources:
  - https://github.com/flashinfer-ai/flashinfer/issues/1352
  - https://github.com/flashinfer-ai/flashinfer/issues/2941
example: |
  AssertionError: BatchedGemmEnums.h not found
