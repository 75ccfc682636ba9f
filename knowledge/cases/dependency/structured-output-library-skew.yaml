title: A structured-output library is not the pinned version
family: dependency
affected: any
signatures:
  - 'No module named \W{0,2}(?P<package>outlines(?:_core)?|xgrammar|lmformatenforcer|llguidance)\.\w+'
  - 'cannot import name \W{0,2}\w+\W{0,2} from \W{0,2}(?P<package>outlines(?:_core)?|xgrammar|lmformatenforcer|llguidance)\b'
  - 'module \W?(?P<package>xgrammar|outlines)[\w.]*\W{0,2} (?:object )?has no attribute \W{0,2}'
cause: The engine imports a part of {{ package }} that the installed version does not have.
fixes:
  - summary: Install the {{ package }} version that the engine pins (downgrade to outlines==0.0.46 for
      releases of 2024).
    kind: package
    safety: risky
    command: pip install {{ engine_package }}
  - summary: Upgrade {{ engine_name }} to a newer release, which brings versions that fit
      together.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/vllm-project/vllm/issues/23983
example: |
  ModuleNotFoundError: No module named 'outlines.fsm'
