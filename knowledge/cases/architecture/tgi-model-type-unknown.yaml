title: TGI does not implement the model type
family: architecture
engines: [tgi]
affected: any
signatures:
  - Unsupported model type:? \W{0,3}(?P<type>[\w-]+)
context:
  - text.generation.(?:server|launcher|inference)|\btgi\b
cause: This TGI release has no implementation of {{ type }}.
fixes:
  - summary: Upgrade TGI to the latest image.
    kind: package
    safety: risky
  - summary: For a model that ships its own code, pass --trust-remote-code. Otherwise serve it with vLLM or SGLang.
    kind: args
    safety: manual
sources:
  - https://github.com/huggingface/text-generation-inference/blob/db931fcf42da018a3657580c64bf2720f167f9ab/server/text_generation_server/models/__init__.py
example: |
  Traceback (most recent call last):
    File "/opt/env/text_generation_server/server.py", line 200, in serve_inner
  ValueError: Unsupported model type olmo2
