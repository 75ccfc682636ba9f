title: A config with the wrong vocabulary size and a stale quantization
source: https://github.com/vllm-project/vllm/issues/8697
family: model-config
engine: vllm
model: smollm
faults:
  - config:
      vocab_size: 49280
      quantization_config: {quant_method: gptq, bits: 4, group_size: 128}
