title: A context four times the trained one
source: https://github.com/vllm-project/vllm/pull/7080
family: model-config
engine: vllm
model: smollm
command: vllm serve ./model --enforce-eager --kv-cache-memory-bytes 100000000 --max-model-len 32768
