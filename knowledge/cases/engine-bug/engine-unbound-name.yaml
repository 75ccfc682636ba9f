title: The engine's code uses a name that was never set
family: engine-bug
affected: any
signatures:
  - 'UnboundLocalError: (?:cannot access )?local variable \W(?P<name>\w+)'
  - 'NameError: name \W(?P<name>\w+)\W is not defined'
context:
  - '(?:vllm|sglang|vllm_ascend|tensorrt_llm|text_generation_server)/[\w/]{1,120}\.py\W{1,3}line \d+, in \S{1,60} (?:(?!File \W).){0,300}?(?:UnboundLocal|Name)Error'
confidence: possible
generic: true
cause: >-
  The engine took a path on which {{ name }} is never set. That is a defect, though an optional import
  that failed earlier in the log can lead there.
fixes:
  - summary: >-
      Upgrade {{ engine_name }} to the latest release or nightly build, where this may be fixed; if it
      began with an upgrade, go back to the last version that worked.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
  - summary: Look above for a failed import, and install the package that it names.
    kind: package
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/22232
  - https://github.com/vllm-project/vllm/issues/23342
example: |2
    File "vllm/model_executor/models/acme.py", line 210, in forward
  UnboundLocalError: cannot access local variable 'shared_output' where it is not associated with a value
