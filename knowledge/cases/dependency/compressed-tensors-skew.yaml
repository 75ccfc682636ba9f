title: compressed-tensors is not the pinned version
family: dependency
affected: any
signatures:
  - 'cannot import name \W{0,2}\w+\W{0,2} from \W{0,2}compressed_tensors'
  - 'No module named \W{0,2}compressed_tensors\.\w+'
cause: The engine pins one version of compressed-tensors, and another is installed, often by llmcompressor.
fixes:
  - summary: Upgrade or downgrade compressed-tensors to the version that the engine pins, and keep
      llmcompressor in its own environment.
    kind: package
    safety: risky
    command: pip install {{ engine_package }}
  - summary: Upgrade {{ engine_name }} to a newer release, which brings versions that fit
      together.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/model_executor/layers/quantization/compressed_tensors/transform/utils.py
  - https://github.com/vllm-project/llm-compressor/pull/1709
example: |
  ModuleNotFoundError: No module named 'compressed_tensors.transform'
