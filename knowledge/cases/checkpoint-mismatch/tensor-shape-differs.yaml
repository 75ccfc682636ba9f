title: A tensor's shape is not what the config implies
family: checkpoint-mismatch
affected: any
signatures:
  - 'Attempted to load weight \(torch\.Size\((?P<got>\[[\d, ]*\])\)\) into parameter \(torch\.Size\((?P<want>\[[\d, ]*\])\)'
  - 'assert (?:param(?:_data|_slice|\.data)?|self\.data)\.(?:shape|size\(\)) == loaded_weight\.(?:shape|size\(\))|size mismatch for [\w.]+: copying a param|weight shape mismatch'
  - '(?:weight_loader|load_weights|_load_w13|_load_w2).{0,400}?The size of tensor a \(\d+\) must match the size of tensor b'
generic: true
confidence: possible
cause: A stored tensor{% if got %} of shape {{ got }}{% endif %} does not fit the parameter{% if want %} of shape {{ want }}{% endif %} built from config.json. The config belongs to other weights, or this engine version misreads the model's variant or quantization.
fixes:
  - summary: 'Upgrade {{ engine_name }} to the latest release, in case it knows this variant.'
    kind: package
    safety: risky
    command: '{{ upgrade }}'
    engines: [vllm, sglang]
  - summary: Re-download config.json and the weights from one revision, or correct its sizes and quantization_config to match the tensors.
    kind: checkpoint
    safety: manual
    operator: {name: reconcile_config}
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/model_executor/model_loader/weight_utils.py
  - https://github.com/vllm-project/vllm/pull/53233
example: |
  AssertionError: Attempted to load weight (torch.Size([2560])) into parameter (torch.Size([2048]))
