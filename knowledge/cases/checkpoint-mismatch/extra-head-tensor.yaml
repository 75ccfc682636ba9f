title: The checkpoint has a value or classification head
family: checkpoint-mismatch
affected: any
signatures:
  - '(?:KeyError:|no module or parameter named) [''"]?(?P<head>v_head|value_head|score|classifier)[.''"]'
cause: The checkpoint holds a {{ head }} head from reward, PPO or classifier training, which the text-generation class lacks.
fixes:
  - summary: 'For a reward model or classifier, set architectures to the *ForSequenceClassification class and serve it as a pooling model (vLLM: --runner pooling, earlier --task classify; SGLang: --is-embedding).'
    kind: config
    safety: manual
  - summary: To generate text, re-save the policy model alone, without the {{ head }} tensors.
    kind: checkpoint
    safety: manual
    operator: {name: align_tensors}
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/model_executor/models/utils.py
example: |
  ValueError: There is no module or parameter named 'v_head' in LlamaForCausalLM
