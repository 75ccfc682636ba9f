title: Tensor shapes disagree in the warm-up pass
family: engine-bug
affected: any
signatures:
  - 'The (?:expanded )?size of (?:the )?tensor (?:a )?\(\d+\) must match'
  - 'shape mismatch: value tensor of shape'
  - 'mat1 and mat2 shapes cannot be multiplied'
  - 'shape \W\[[\d, -]{1,60}\]\W is invalid for input of size'
context:
  - 'in (?:profile_run|_dummy_run|determine_num_available_blocks|capture_one_batch_size)\b|Capture cuda graph failed'
unless:
  - 'in (?:load_weights|weight_loader)\b'
confidence: possible
generic: true
cause: >-
  The weights loaded, and the engine's own forward pass then combined tensors of different shapes. This
  model's code most likely mishandles the parallel layout, the quantization or an optional feature.
fixes:
  - summary: >-
      Upgrade {{ engine_name }} to the latest release or nightly build, where this may be fixed; if it
      began with an upgrade, go back to the last version that worked.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
  - summary: >-
      Try a smaller tensor parallel size, --enforce-eager, or without LoRA and speculative decoding, to
      avoid that path.
    kind: args
    safety: tradeoff
    args: {'{{ flag("eager") }}': true}
sources:
  - https://github.com/vllm-project/vllm/issues/6910
example: |2
    File "vllm/worker/model_runner.py", line 900, in profile_run
  RuntimeError: shape mismatch: value tensor of shape [4096, 512] cannot be broadcast to indexing result of shape [4096, 1024]
