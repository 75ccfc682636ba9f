title: A checkpoint in the format of the original LLaVA code
family: architecture
affected: any
signatures:
  - has model type \W{0,3}(?P<name>llava_(?:llama|mistral|qwen\w?|mpt|phi\w?))\b
  - architectures:? \[?\W{0,3}(?P<name>Llava(?:Llama|Mistral|Qwen\w?)ForCausalLM)\W{1,4}are not supported
context:
  - llava
cause: "{{ name }} belongs to LLaVA's research code. vLLM and transformers read only the converted Hugging Face format."
fixes:
  - summary: Use the llava-hf version of the model, or convert the checkpoint to the Hugging Face format (LlavaForConditionalGeneration).
    kind: other-model
    safety: manual
  - summary: Or run it with the model's own repository.
    kind: other
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/10129
  - https://github.com/vllm-project/vllm/issues/11731
example: |
  ValueError: The checkpoint you are trying to load has model type `llava_qwen` but Transformers does not recognize this architecture.
