title: An old transformers fails on the model type with a bare KeyError
family: architecture
affected: any
signatures:
  - "KeyError: ['\"](?P<type>[a-z][\\w-]{1,40})['\"]"
context:
  - CONFIG_MAPPING\[|configuration_auto\.py\W{1,3} line \d+, in _{0,2}getitem
unless:
  - Transformers does not recognize
cause: The installed transformers predates model_type {{ type }}, so its table of config classes has no such key.
fixes:
  - summary: Upgrade transformers to a release that knows {{ type }}.
    kind: package
    safety: risky
    command: pip install -U transformers
  - summary: Upgrade {{ engine_name }} to the latest release, since it needs the model code too.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/lm-sys/FastChat/issues/3536
example: |2
      config_class = CONFIG_MAPPING[config_dict["model_type"]]
  KeyError: 'gemma'
