title: Mistral's own tensor names reach the Hugging Face loader
family: checkpoint-mismatch
affected: any
signatures:
  - '(?:KeyError:|no module or parameter named) [''"]?(?:layers\.\d+\.(?:attention\.w[qkvo]|feed_forward\.w[123]|attention_norm|ffn_norm)|tok_embeddings)\b'
cause: The loader read consolidated.safetensors, whose tensors have Mistral's names, as if it were in Hugging Face format.
fixes:
  - summary: Load it in Mistral's format.
    kind: args
    safety: safe
    command: --load-format mistral --config-format mistral --tokenizer-mode mistral
    engines: [vllm]
    args:
      --load-format: mistral
      --config-format: mistral
      --tokenizer-mode: mistral
  - summary: If the folder has both formats, add model.safetensors.index.json or move consolidated.safetensors out; upgrading vLLM past 0.4.2 makes it follow the index.
    kind: checkpoint
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/4989
  - https://github.com/vllm-project/vllm/issues/9376
example: |
  KeyError: 'layers.0.feed_forward.w1.weight'
