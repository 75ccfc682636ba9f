title: trtllm-build was given a Hugging Face checkpoint
family: checkpoint-mismatch
engines: [tensorrt-llm]
affected: any
signatures:
  - "KeyError ?: ['\"]architecture['\"]"
cause: trtllm-build reads TensorRT-LLM checkpoints, whose config.json has an architecture key. This folder is in another format.
fixes:
  - summary: Run the model's convert_checkpoint.py first, and give its output folder to --checkpoint_dir.
    kind: checkpoint
    safety: manual
  - summary: Or serve the Hugging Face folder directly with trtllm-serve and the PyTorch back end.
    kind: args
    safety: manual
sources:
  - https://github.com/NVIDIA/TensorRT-LLM/issues/6360
example: |2
      model_cls = MODEL_MAP[config['architecture']]
  KeyError: 'architecture'
