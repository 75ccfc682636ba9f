title: The --config file cannot be used
family: arguments
affected: any
signatures:
  - 'Config file must (?:be of a yaml|be YAML|contain a dictionary)'
  - 'No config file specified'
cause: --config takes the path of a YAML file that maps flag names to values.
fixes:
  - summary: 'Pass a .yaml file with one "flag-name: value" per line.'
    kind: args
    safety: safe
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/utils/argparse_utils.py
example: |
  ValueError: Config file must be of a yaml/yml type. json supplied
