title: transformers predates Llama 3.1's RoPE scaling
family: model-config
affected: transformers<4.43
signatures:
  - rope_scaling\W{0,3} must be a dictionary with (?:with )?two fields.{0,300}?(?:llama3|freq_factor)
  - (?:Unknown RoPE scaling type|rope scaling type) \W{0,3}llama3
cause: Llama 3.1 and later use rope_type llama3, which transformers before 4.43 and engines of that time reject.
fixes:
  - summary: Upgrade transformers to 4.43.2 or later. Editing rope_scaling instead would degrade the model.
    kind: package
    safety: risky
    command: pip install -U "transformers>=4.43.2"
    packages: [transformers>=4.43.2]
  - summary: Upgrade {{ engine_name }} to the latest release (vLLM has it from 0.5.3.post1).
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/vllm-project/vllm/issues/6689
  - https://github.com/meta-llama/llama3/issues/299
example: |
  ValueError: `rope_scaling` must be a dictionary with two fields, `type` and `factor`, got {'factor': 32.0, 'high_freq_factor': 4.0, 'rope_type': 'llama3'}
