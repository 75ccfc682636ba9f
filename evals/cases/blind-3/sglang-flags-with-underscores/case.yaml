title: Two flags are spelled with underscores, which vLLM accepts and SGLang does not.
source: https://github.com/sgl-project/sglang/issues/12818
family: arguments
kind: repairable
engine: sglang
model: smollm
command: '{serve} --disable-radix-cache --served_model_name helper --reasoning_parser qwen3'
healthy: '{serve} --disable-radix-cache --served-model-name helper --reasoning-parser qwen3'
