title: A vLLM flag was renamed
family: arguments
engines:
  - vllm
affected: any
signatures:
  - 'unrecognized arguments?: (?:\S{1,200} ){0,12}?(?P<option>--(?:disable-mm-preprocessor-cache|override-pooler-config|cuda-graph-sizes|num-redundant-experts))(?![\w-])'
context:
  - 'unrecognized argument'
cause: '{{ option }} was replaced by another option.'
fixes:
  - summary: >-
      Replace {{ option }} with {{ {"--disable-mm-preprocessor-cache": "--mm-processor-cache-gb 0",
      "--override-pooler-config": "--pooler-config", "--cuda-graph-sizes":
      "--cudagraph-capture-sizes"}.get(option, "the same field of --eplb-config") }}.
    kind: args
    safety: safe
    operator: {name: respell_option, arguments: {flag: '{{ option }}'}}
sources:
  - https://github.com/vllm-project/vllm/blob/v0.10.1/vllm/engine/arg_utils.py
example: |
  vllm: error: unrecognized arguments: --override-pooler-config {}
