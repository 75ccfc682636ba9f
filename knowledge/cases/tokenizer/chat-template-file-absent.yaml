title: The chat template file does not exist
family: tokenizer
engines: [vllm, sglang]
affected: any
signatures:
  - supplied chat template .{0,300}?(?:looks like a file path|appears path-like)
  - Chat template \S{1,300} is not a built-in template name
cause: The value of --chat-template is neither a readable file nor a built-in template.
fixes:
  - summary: Give --chat-template the absolute path of an existing file; in a container, mount it first.
    kind: args
    safety: manual
  - summary: Remove --chat-template to use the model's own.
    kind: args
    safety: tradeoff
    args:
      --chat-template: false
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/renderers/chat_utils/chat_template.py
example: |
  ValueError: The supplied chat template string (templates/chat.jinja) appears path-like, but doesn't exist!
