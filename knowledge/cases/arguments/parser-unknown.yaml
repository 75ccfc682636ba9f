title: The tool or reasoning parser is not in this release
family: arguments
affected: any
signatures:
  - 'invalid (?P<kind>tool call|reasoning) parser: (?P<name>[\w.-]+)'
  - '(?P<kind>Tool|Reasoning) (?:parser|helper):? \W?(?P<name>[\w.-]+)\W? (?:not found|has not been registered)'
cause: >-
  This release has no {{ kind | lower }} parser named {{ name }}. Parsers arrive with their models, and
  the engines spell them differently.
fixes:
  - summary: Upgrade {{ engine_name }} to a release that has {{ name }}.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
  - summary: >-
      Set --tool-call-parser or --reasoning-parser to one of the listed names, or load the model's own
      with --tool-parser-plugin.
    kind: args
    safety: tradeoff
    operator: {name: respell_value, arguments: {flag: '--{{ "reasoning" if "reason" in kind | default("") | lower else "tool-call" }}-parser'}}
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/entrypoints/common/cli_args.py
example: |
  KeyError: 'invalid tool call parser: acme_xml (chose from { hermes,mistral })'
