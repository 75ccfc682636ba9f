title: The checkpoint was saved without gathering sharded parameters
family: checkpoint-corrupt
affected: any
signatures:
  - 'load weight \(torch\.Size\(\[0\]\)\)|exceeds dimension size \(0\)|copying a param with shape torch\.Size\(\[0\]\)'
cause: A saved tensor has size 0. DeepSpeed ZeRO-3 and FSDP leave such placeholders when the model is saved without gathering its parameters.
fixes:
  - summary: 'Consolidate the checkpoint with zero_to_fp32.py, or save it again with stage3_gather_16bit_weights_on_model_save set to true (FSDP: a full state dict).'
    kind: checkpoint
    safety: manual
    command: python zero_to_fp32.py CHECKPOINT_DIR OUTPUT_DIR
sources:
  - https://github.com/OpenRLHF/OpenRLHF/issues/871
  - https://github.com/StarsfieldAI/R1-V/issues/191
example: |
  AssertionError: Attempted to load weight (torch.Size([0])) into parameter (torch.Size([2048]))
