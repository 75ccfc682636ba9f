title: One rank loads much more slowly than the others
family: distributed
engines:
  - sglang
affected: any
signatures:
  - 'could finish the model loading, but there are other ranks that didn.t finish loading'
cause: SGLang waits a fixed time for all ranks to load. One was slower than that, usually on network
  storage, or was killed for lack of memory.
fixes:
  - summary: Put the weights on a fast local disk on every node, or read them once beforehand to fill
      the page cache; look in the slow rank's log for an out-of-memory kill.
    kind: checkpoint
    safety: manual
  - summary: Raise the timeout UNBALANCED_MODEL_LOADING_TIMEOUT_S in SGLang's source, together with
      --dist-timeout.
    kind: source
    safety: manual
sources:
  - https://github.com/sgl-project/sglang/issues/5457
  - https://github.com/sgl-project/sglang/pull/9998
example: |
  ValueError: TP rank 3 could finish the model loading, but there are other ranks that didn't finish loading.
