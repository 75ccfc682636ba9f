title: A config that ties the embeddings, so the checkpoint's own output matrix is dropped silently
source: https://github.com/vllm-project/vllm/issues/51063
family: model-config
engine: sglang
model: tiny-llama
faults:
  - config: {tie_word_embeddings: true}
