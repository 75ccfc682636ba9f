title: A pickled file holds more than tensors
family: checkpoint-mismatch
affected: any
signatures:
  - 'Weights only load failed|WeightsUnpickler error: Unsupported (?:global|class)'
unless:
  - 'Unsupported operand (?:118|60)\b'
cause: The loader reads .bin and .pt files with weights_only=True, and this one holds other Python objects. It is often trainer state lying beside the weights, or an old pickle format.
fixes:
  - summary: 'Serve a safetensors copy of the model: convert the checkpoint if you trust it, and move optimizer and other trainer files out of the folder.'
    kind: checkpoint
    safety: manual
  - summary: 'Upgrade {{ engine_name }} to its latest release if the file is a legacy .tar checkpoint.'
    kind: package
    safety: risky
    command: '{{ upgrade }}'
    engines: [vllm, sglang]
example: |
  _pickle.UnpicklingError: Weights only load failed. WeightsUnpickler error: Unsupported global: GLOBAL argparse.Namespace
