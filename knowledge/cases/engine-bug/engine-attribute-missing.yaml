title: An object of the engine lacks an attribute that it uses
family: engine-bug
affected: any
signatures:
  - 'AttributeError: \W(?P<owner>\w{0,50}(?:Method|Impl|Backend|Runner(?:Stub)?|Worker|MoE|Layer|Attention|Metadata|Builder|Pool|Scheduler|Linear|ServerArgs|ForwardBatch|ForCausalLM|ForConditionalGeneration|MLP))\W object has no attribute \W(?P<name>\w+)'
context:
  - '(?:vllm|sglang|vllm_ascend|tensorrt_llm|text_generation_server)/[\w/]{1,120}\.py\W{1,3}line \d+, in \S{1,60} (?:(?!File \W).){0,300}?AttributeError|^(?!.*\.py\W{1,3}line \d).*(?:vllm|sglang)'
confidence: possible
generic: true
cause: >-
  The engine reads {{ name }} from its own {{ owner }}, which does not have it with this model and these
  options. That is a defect: a change to shared code has missed this class.
fixes:
  - summary: >-
      Upgrade {{ engine_name }} to the latest release or nightly build, where this may be fixed; if it
      began with an upgrade, go back to the last version that worked.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
  - summary: >-
      Remove optional features one at a time (speculative decoding, LoRA, a forced back end) to avoid that
      path.
    kind: args
    safety: tradeoff
sources:
  - https://github.com/sgl-project/sglang/pull/21752
  - https://github.com/vllm-project/vllm/pull/27733
example: |2
    File "vllm/model_executor/layers/fused_moe/layer.py", line 900, in forward
  AttributeError: 'FusedMoE' object has no attribute 'moe_config'
