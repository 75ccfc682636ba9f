title: The model folder holds no weight files
family: checkpoint-corrupt
affected: any
signatures:
  - 'Cannot find any model weights|No local weights found in|No \.?(?:safetensors|bin) weights found for model \S+ and revision'
  - 'Error no file named (?:pytorch_model\.bin|model\.safetensors)|does not appear to have a file named (?:pytorch_model\.bin|model\.safetensors)'
cause: The loader found no weight file of the kind it looks for. The download brought only the small files, the path is one level off, or a forced load format matches none of the files.
fixes:
  - summary: Re-download the model so that the folder with config.json also holds its *.safetensors or *.bin weights, and pass exactly that path.
    kind: checkpoint
    safety: manual
    command: hf download REPO_ID --force-download
  - summary: Remove --load-format (or set it to auto) if you forced one; a repository with only consolidated.safetensors needs --load-format mistral on older vLLM.
    kind: args
    safety: safe
    command: --load-format auto
    engines: [vllm, sglang]
    args:
      --load-format: auto
  - summary: If the folder holds a LoRA adapter or a GGUF, merge the adapter into its base model or pass the .gguf file itself.
    kind: checkpoint
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/3329
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/model_executor/model_loader/default_loader.py
example: |
  RuntimeError: Cannot find any model weights with `/srv/llm/chat-7b`
