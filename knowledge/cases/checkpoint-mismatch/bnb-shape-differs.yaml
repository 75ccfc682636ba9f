title: A bitsandbytes checkpoint's packed shapes do not fit the layer
family: checkpoint-mismatch
engines: [vllm, sglang]
affected: any
signatures:
  - 'assert param(?:_data|\.data)?\.shape == loaded_weight\.shape'
context:
  - 'bnb-4bit|bnb_4bit|quantization[= ][''"`]?bitsandbytes|bitsandbytes_loader|with BitsAndBytes'
cause: The checkpoint mixes packed 4-bit and unquantized layers, and this engine version picks the wrong kind for one of them. Unsloth's dynamic quantizations and models saved by another transformers version do this.
fixes:
  - summary: 'Upgrade {{ engine_name }} to the latest release, which follows llm_int8_skip_modules for more models.'
    kind: package
    safety: risky
    command: '{{ upgrade }}'
    engines: [vllm, sglang]
  - summary: Merge and save the model in 16 bits (merged_16bit), or use a plain bnb-4bit or AWQ version, with --quantization bitsandbytes if it must stay 4-bit.
    kind: checkpoint
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/12682
  - https://github.com/vllm-project/vllm/issues/24869
example: |
  Loading weights with BitsAndBytes quantization. May take a while ...
      assert param_data.shape == loaded_weight.shape
  AssertionError
