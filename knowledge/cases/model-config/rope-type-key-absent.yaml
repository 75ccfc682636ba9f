title: The engine reads rope_scaling.type, but the config says rope_type
family: model-config
affected: any
signatures:
  - "KeyError: ['\"]type['\"]"
context:
  - rope_scaling\[|get_rope|_get_and_verify_max_len|_init_rope
cause: The config names the scaling under rope_type, as transformers does from 4.43 on. This engine or model code reads the older key, type.
fixes:
  - summary: Upgrade {{ engine_name }} to the latest release, which reads both keys.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
  - summary: In config.json, add "type" to rope_scaling with the value of "rope_type".
    kind: config
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/6689
example: |2
      if rope_scaling["type"] != "su":
  KeyError: 'type'
