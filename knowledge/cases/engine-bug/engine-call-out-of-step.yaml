title: Two parts of the engine disagree about a call
family: engine-bug
affected: any
signatures:
  - 'TypeError: (?P<function>(?:\w{0,40}(?:Method|Impl|Backend|Runner(?:Stub)?|Worker|MoE|Layer|Attention|Builder|Pool|Cache|Scheduler|Linear|ForCausalLM|ForConditionalGeneration))\.\w+)\(\) (?:got an unexpected keyword|missing \d+ required|takes \d+ positional|got multiple values)'
context:
  - '(?:vllm|sglang|vllm_ascend|tensorrt_llm|text_generation_server)/[\w/]{1,120}\.py\W{1,3}line \d+, in \S{1,60} (?:(?!File \W).){0,300}?TypeError|^(?!.*\.py\W{1,3}line \d).*(?:vllm|sglang)'
confidence: possible
generic: true
cause: >-
  {{ function }} is called with arguments that it does not take. A change missed this model or back end,
  or a plugin does not match the engine's version.
fixes:
  - summary: >-
      Upgrade {{ engine_name }} to the latest release or nightly build, where this may be fixed; if it
      began with an upgrade, go back to the last version that worked.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
  - summary: If a plugin or fork is installed, use the version made for this release.
    kind: package
    safety: manual
sources:
  - https://github.com/sgl-project/sglang/pull/15080
  - https://github.com/sgl-project/sglang/pull/16757
example: |2
    File "sglang/srt/layers/moe/layer.py", line 600, in forward
  TypeError: AWQMoEMethod.apply() got an unexpected keyword argument 'routed_scaling_factor'
