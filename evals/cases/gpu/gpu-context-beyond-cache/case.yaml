title: The default context needs 512 GiB of KV cache
source: https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/v1/core/kv_cache_planning.py
family: memory
engine: vllm
model: tiny-llama-wide-cache
setup:
  - one_gpu:
  - config: {max_position_embeddings: 4194304}
command: vllm serve ./model --enforce-eager
healthy: vllm serve ./model --enforce-eager --max-model-len 512
