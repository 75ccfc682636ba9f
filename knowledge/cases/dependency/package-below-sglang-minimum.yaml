title: A kernel package is older than SGLang demands
family: dependency
engines:
  - sglang
affected: any
signatures:
  - '(?P<package>\b[\w-]{2,40}) is installed with version (?P<have>\S{1,30}), which is less than the minimum required
    version (?P<want>\d[\w.]*\w)'
cause: '{{ package }} is {{ have }}, and this SGLang needs {{ want }}.'
fixes:
  - summary: Upgrade {{ package }} to {{ want }}.
    kind: package
    safety: risky
    command: pip install {{ package }}=={{ want }}
  - summary: Reinstall SGLang with its pinned packages.
    kind: package
    safety: risky
    command: pip install -U "sglang[all]"
sources:
  - https://github.com/sgl-project/sglang/blob/v1.0.1/python/sglang/srt/utils/common.py
  - https://github.com/sgl-project/sglang/issues/8654
example: |
  Exception: sgl-kernel is installed with version 0.2.4, which is less than the minimum required version 0.2.8.
