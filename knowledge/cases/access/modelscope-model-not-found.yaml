title: ModelScope does not have that model
family: access
affected: any
signatures:
  - 'modelscope\S{0,60}(?:NotExistError|HTTPError)'
  - '(?:The request model|The model): \S{1,120} (?:does not exist|has no revision)'
cause: The engine asks ModelScope, where the model has another id or revision than on the Hugging Face
  Hub.
fixes:
  - summary: Use the model's id on ModelScope, with --revision master, or a local path.
    kind: args
    safety: manual
  - summary: Or download from the Hub.
    kind: env
    safety: manual
    command: unset VLLM_USE_MODELSCOPE SGLANG_USE_MODELSCOPE
sources:
  - https://github.com/vllm-project/vllm-ascend/issues/829
example: |
  modelscope.hub.errors.NotExistError: The model: example/chat-7b has no revision: main
