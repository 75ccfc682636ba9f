title: tokenizer.model is not a SentencePiece model
family: tokenizer
affected: any
signatures:
  - 'could not parse ModelProto|model_proto-(?:>|&gt;)ParseFromArray|Error parsing message with type [''"`]?sentencepiece|Internal: unk is not defined'
cause: SentencePiece cannot parse tokenizer.model. It is a Git LFS pointer or a damaged file, or a tiktoken vocabulary such as Llama 3's.
fixes:
  - summary: Re-download tokenizer.model, or run git lfs pull in the clone.
    kind: checkpoint
    safety: manual
    operator: {name: restore_tokenizer}
    command: hf download REPO_ID tokenizer.model --force-download
  - summary: For a tiktoken vocabulary, use the Hugging Face format of the model with its tokenizer.json, and no slow tokenizer mode.
    kind: args
    safety: manual
    command: '{{ "--tokenizer-path" if engine == "sglang" else "--tokenizer" }} BASE_MODEL'
sources:
  - https://github.com/chatchat-space/Langchain-Chatchat/issues/3103
  - https://github.com/huggingface/transformers/issues/34017
example: |
  RuntimeError: Internal: could not parse ModelProto from /srv/llm/chat-6b/tokenizer.model
