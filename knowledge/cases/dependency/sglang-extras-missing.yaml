title: SGLang was installed without its server dependencies
family: dependency
engines:
  - sglang
affected: any
signatures:
  - 'No module named \W{0,2}(?P<module>orjson|zmq|uvloop|uvicorn|fastapi|pybase64|psutil|partial_json_parser|torchao|decord|setproctitle|interegular|msgspec|compressed_tensors|xgrammar|outlines|einops)\W{0,2}(?:
    |$)'
context:
  - 'sglang'
unless:
  - '\b[A-Z]:\\'
cause: "{{ module }} is missing. Older SGLang releases install the server's dependencies only with the [all] or
  [srt] extra."
fixes:
  - summary: Install SGLang with its extras.
    kind: package
    safety: risky
    command: pip install "sglang[all]"
  - summary: Install the one package.
    kind: package
    safety: risky
    command: pip install {{ pip_name(module) }}
sources:
  - https://github.com/sgl-project/sglang/issues/8654
example: |
  File "/srv/env/sglang/srt/utils.py", line 30, in <module>
  ModuleNotFoundError: No module named 'orjson'
