title: Guided decoding fails on a tokenizer whose tokens are bytes
family: engine-bug
engines:
  - vllm
affected: vllm<0.6.6
signatures:
  - 'startswith first arg must be bytes or a tuple of bytes, not str'
context:
  - 'convert_token_to_string|guided|outlines'
cause: >-
  This tokenizer (Qwen-1's, or another built on tiktoken) has bytes for tokens, and vLLM's own adapter for
  outlines calls startswith on them with a str. The server starts, and the first guided request fails. The
  fault is in vLLM, not in outlines.
fixes:
  - summary: >-
      Upgrade vLLM to 0.6.6 or later, which checks the token's type, but for Qwen-1 not past 0.23.0, the
      last release that has it. The tokenizer probably needs an eos_token too. Check that the reply obeys
      the schema: recent releases ignore guided_json and take response_format.
    kind: package
    safety: risky
    command: pip install "vllm>=0.6.6,<=0.23.0"
    packages:
      - vllm>=0.6.6,<=0.23.0
  - summary: On vLLM 0.4.1 or later, use the lm-format-enforcer back end, which bypasses that adapter.
    kind: args
    safety: tradeoff
    command: --guided-decoding-backend lm-format-enforcer
    args:
      --guided-decoding-backend: lm-format-enforcer
  - summary: Patch convert_token_to_string in vLLM's guided logits processors with a type guard.
    kind: source
    safety: manual
    command: 'if isinstance(token, str) and (token.startswith(SPIECE_UNDERLINE) or token == "<0x20>"):'
sources:
  - https://github.com/vllm-project/vllm/blob/v0.4.0/vllm/model_executor/guided_logits_processors.py
example: |2
    File "vllm/model_executor/guided_decoding/outlines_logits_processors.py", line 160, in convert_token_to_string
  TypeError: startswith first arg must be bytes or a tuple of bytes, not str
