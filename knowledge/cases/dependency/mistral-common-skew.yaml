title: mistral_common is not the version that the engine expects
family: dependency
affected: any
signatures:
  - 'cannot import name \W{0,2}\w+\W{0,2} from \W{0,2}mistral_common'
  - 'No module named \W{0,2}mistral_common'
  - 'mistral_common[\w/]{0,80}\.py.{0,200}?(?:Unknown (?:tokenizer )?version|unexpected keyword argument)'
cause: The installed mistral_common is missing, or older or newer than this engine and model need.
fixes:
  - summary: Upgrade mistral_common, and {{ engine_name }} with it.
    kind: package
    safety: risky
    command: pip install -U mistral_common {{ engine_package }}
  - summary: With an old engine, downgrade mistral_common to the version that it pins.
    kind: package
    safety: risky
sources:
  - https://github.com/vllm-project/vllm/pull/39086
  - https://github.com/vllm-project/vllm/pull/8715
example: |
  ImportError: cannot import name 'ReasoningEffort' from 'mistral_common.protocol.instruct.request'
