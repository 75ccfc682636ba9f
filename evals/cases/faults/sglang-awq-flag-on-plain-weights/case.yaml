title: AWQ is asked for, on weights that were never quantized
source: https://github.com/vllm-project/vllm/issues/1419
family: quantization
engine: sglang
model: smollm
command: "{serve} --quantization awq"
