title: A pickled QuIP checkpoint with a dummy scalar beside each packed weight
source: https://github.com/chu-tianxiang/QuIP-for-all
family: checkpoint-mismatch
engine: vllm
model: tiny-qwen2
runs_on: component
installation: sglang
setup:
  - install: [vllm==0.3.3]
  # The fork that failed is not on PyPI. It is this release with more methods registered.
  - plant:
      path: vllm/model_executor/layers/quantization/__init__.py
      old: '"marlin": MarlinConfig,'
      new: '"marlin": MarlinConfig, "quip": QuantizationConfig,'
  - component:
  - config: {quantization_config: {quant_method: quip, codebook: E8P12}}
  - run: pack.py
faults:
  - run: add_dummies.py
healthy: &command python -m vllm.entrypoints.openai.api_server --model ./model
command: *command
