title: The checkpoint has a tensor that the model class lacks
family: checkpoint-mismatch
affected: any
signatures:
  - 'no module or parameter named [''"`]?(?P<tensor>[\w.]+)'
  - 'Unexpected (?:weight|key\(s\) in state_dict): [''"`]?(?P<tensor>[\w.]+)'
  - 'KeyError: [''"`]?(?P<tensor>[\w.]{0,120}\.(?:weight|bias)\w{0,20}|(?:[\w.]{0,60}\.)?(?:layers|blocks|h)\.\d+\.[\w.]+)'
generic: true
confidence: possible
cause: The loader has no parameter for {{ tensor }}. The checkpoint uses a tensor layout or quantization that this engine version does not map, or config.json names another class than the one that was saved.
fixes:
  - summary: 'Upgrade {{ engine_name }} to the latest release, which may map this layout.'
    kind: package
    safety: risky
    command: '{{ upgrade }}'
    engines: [vllm, sglang]
  - summary: Check architectures and quantization_config in config.json against the original model; then re-save the model with the engine's transformers version, or rename the tensor keys to the base model's.
    kind: checkpoint
    safety: manual
    operator: {name: align_tensors}
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/model_executor/models/utils.py
  - https://github.com/vllm-project/vllm/issues/27138
example: |
  KeyError: 'blocks.3.mixer.gate.weight'
