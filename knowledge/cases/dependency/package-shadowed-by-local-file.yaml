title: A local file or folder shadows the package
family: dependency
affected: any
signatures:
  - 'cannot import name \W{0,2}\w+\W{0,2} from \W{0,2}partially initialized module \W?(?P<package>vllm|sglang)\W{0,2} '
  - 'cannot import name \W{0,2}\w+\W{0,2} from \W{0,2}(?P<package>vllm|sglang)\W{0,2} \(unknown location\)'
  - '\W(?P<package>vllm|sglang)\W is not a package'
  - 'module \W?(?P<package>vllm|sglang)\W? has no attribute \W?_*version'
cause: Python imports a file {{ package }}.py or a folder {{ package }}/ from the working directory in place
  of the installed package.
fixes:
  - summary: Rename your {{ package }}.py or {{ package }} folder, or run from another directory.
    kind: other
    safety: manual
  - summary: If there is none, reinstall {{ package }}.
    kind: package
    safety: risky
    command: pip install --force-reinstall {{ package }}
sources:
  - https://github.com/vllm-project/vllm/issues/15592
  - https://github.com/vllm-project/vllm/issues/1814
example: |
  ImportError: cannot import name 'LLM' from 'vllm' (unknown location)
