title: The tensor names carry a training wrapper's prefix
family: checkpoint-mismatch
affected: any
signatures:
  - '(?:KeyError:|no module or parameter named) [''"]?(?P<prefix>_?orig_mod|module|_?fsdp_wrapped_module|_?forward_module|pretrained_model)[.''"]'
cause: The model was saved inside torch.compile, DDP or another wrapper, so each tensor name starts with "{{ prefix }}.".
fixes:
  - summary: Strip the prefix "{{ prefix }}." from the tensor keys in a copy, or unwrap the model and save it again.
    kind: checkpoint
    safety: manual
    operator: {name: align_tensors}
sources:
  - https://github.com/vllm-project/vllm/issues/12783
example: |
  ValueError: There is no module or parameter named '_orig_mod' in LlamaForCausalLM
