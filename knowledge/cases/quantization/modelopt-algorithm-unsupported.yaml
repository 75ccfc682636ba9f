title: The ModelOpt algorithm is not supported
family: quantization
affected: any
signatures:
  - 'ModelOpt\w{0,10} (?:currently )?only supports'
  - '(?:Unknown|Unsupported) ModelOpt (?:\w+ )?quant.algo'
cause: >-
  hf_quant_config.json names an algorithm that this release, or the method given on the command line, does
  not load.
fixes:
  - summary: >-
      Upgrade {{ engine_name }}, and remove --quantization or set it to modelopt_fp4 for NVFP4 weights.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
  - summary: Export again as FP8 or NVFP4, or serve this checkpoint with TensorRT-LLM.
    kind: other-model
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/model_executor/layers/quantization/modelopt.py
example: |
  ValueError: ModelOpt currently only supports: ['FP8', 'NVFP4'] quantizations in vLLM.
