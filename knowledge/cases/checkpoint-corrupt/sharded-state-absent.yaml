title: The pre-sharded checkpoint is missing for this rank
family: checkpoint-corrupt
engines: [vllm, sglang]
affected: any
signatures:
  - 'Could not find checkpoint files .{0,400}?only pre-sharded checkpoints|Missing keys .{0,2000}? in loaded state'
cause: The sharded_state load format needs one set of files per rank, saved with the same parallel sizes, and they are not all there.
fixes:
  - summary: Load an ordinary checkpoint with --load-format auto (runai_streamer for object storage).
    kind: args
    safety: safe
    command: --load-format auto
    args:
      --load-format: auto
  - summary: Run save_sharded_state.py again with the tensor-parallel size that you serve with.
    kind: checkpoint
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/model_executor/model_loader/sharded_state_loader.py
example: |
  ValueError: Could not find checkpoint files '/srv/m/model-rank-2-part-*.safetensors', only pre-sharded checkpoints are currently supported!
